#pragma once

#include <memory>

#include "persist/save.hpp"
#include "persist/wait_order.hpp"
#include "steps/progress.hpp"

namespace sceneflow::detail {

/// The inner flow of a subcommand. Which flow that is, is known only once the subcommand has been
/// spawned again, so it is checked then.
class SavedInnerFlow final : public SavedFlow {
 public:
  SavedInnerFlow(Save inner, std::weak_ptr<WaitOrder> order) noexcept
      : save(std::move(inner)), order_(std::move(order)) {}

  void resume(Host& inner) const override;

  const Save save;

 private:
  std::weak_ptr<WaitOrder> order_;  // of the restore, while that lasts
};

/// The progress of a command whose save has passed the check.
[[nodiscard]] SharedProgress restored_progress(Pool& pool, const Save::Command& saved,
                                               const std::weak_ptr<WaitOrder>& order);

}  // namespace sceneflow::detail
