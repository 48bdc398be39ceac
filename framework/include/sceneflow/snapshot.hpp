#pragma once

#include <memory>
#include <utility>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/config.hpp>

namespace sceneflow {
namespace detail {
struct Save;
}

/// A machine at rest, without its controller. It is immutable and cheap to copy, and needs neither
/// its machine nor its flow, so it may go to another thread. `<sceneflow/saves.hpp>` stores it.
class SCENEFLOW_API Snapshot {
 public:
  /// An empty one, which can be neither restored nor stored.
  Snapshot() noexcept = default;

  /// Compares what was saved, so a snapshot equals one that is read back from its JSON.
  bool operator==(const Snapshot& other) const;

 private:
  friend struct detail::Access;
  explicit Snapshot(std::shared_ptr<const detail::Save> save) noexcept : impl_(std::move(save)) {}

  std::shared_ptr<const detail::Save> impl_;
};

}  // namespace sceneflow
