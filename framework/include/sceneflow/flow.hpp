#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/config.hpp>
#include <sceneflow/result.hpp>

namespace sceneflow {
namespace detail {
class Definition;
}

/// A flow, whatever its controller. It is immutable and cheap to copy, and any number of machines
/// and threads may share it. The names that it gives last as long as any copy does.
class SCENEFLOW_API AnyFlow {
 public:
  /// Every state's name, each parent before its children.
  [[nodiscard]] std::vector<std::string_view> states() const;

  /// The state's free data: empty if it has none. An unknown state is refused.
  [[nodiscard]] const Args& meta(std::string_view state) const;

 protected:
  explicit AnyFlow(std::shared_ptr<const detail::Definition> definition) noexcept
      : impl_(std::move(definition)) {}

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::Definition> impl_;
};

/// A flow whose commands, guards and actions work on a `C`.
template <class C>
class Flow : public AnyFlow {
  friend struct detail::Access;
  explicit Flow(std::shared_ptr<const detail::Definition> definition) noexcept
      : AnyFlow(std::move(definition)) {}
};

namespace detail {

using Loaded = Result<std::shared_ptr<const Definition>>;

template <class C>
Result<Flow<C>> as_flow(const Loaded& loaded) {
  const Result<void>& findings = loaded;
  if (!loaded) return Result<Flow<C>>{findings};
  return {Access::make<Flow<C>>(loaded.value()), findings};
}

}  // namespace detail
}  // namespace sceneflow
