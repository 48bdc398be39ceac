#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/bindings.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/result.hpp>

namespace sceneflow::detail {

using Loaded = Result<std::shared_ptr<const Definition>>;

Loaded load_definition(const std::filesystem::path& path, const Bindings& bindings);
Loaded parse_definition(std::string_view text, const std::filesystem::path& path,
                        const Bindings& bindings);

template <class C>
Result<Flow<C>> as_flow(const Loaded& loaded) {
  const Result<void>& findings = loaded;
  if (!loaded) return Result<Flow<C>>{findings};
  return {Access::make<Flow<C>>(loaded.value()), findings};
}

}  // namespace sceneflow::detail
