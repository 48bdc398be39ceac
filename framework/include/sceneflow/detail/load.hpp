#pragma once

#include <filesystem>
#include <string_view>

#include <sceneflow/detail/bindings.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/result.hpp>

namespace sceneflow::detail {

Loaded load_definition(const std::filesystem::path& path, const Bindings& bindings);
Loaded parse_definition(std::string_view text, const std::filesystem::path& path,
                        const Bindings& bindings);

}  // namespace sceneflow::detail
