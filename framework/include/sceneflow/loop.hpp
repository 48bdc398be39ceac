#pragma once

#include <functional>
#include <memory_resource>
#include <optional>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/config.hpp>
#include <sceneflow/duration.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow {

class Executor;  // defined in <sceneflow/asio.hpp>

namespace detail {
class LoopCore;
struct Stepped {};
}  // namespace detail

/// Tells a loop on the game's executor to leave time to `advance`.
inline constexpr detail::Stepped stepped{};

/// Time and I/O for any number of machines. A loop and its machines belong to one thread or strand.
///
/// Machines, commands and coroutine frames come from the loop's pools, and those from `memory`,
/// which must outlive the loop and every machine, handle and token of it.
class SCENEFLOW_API Loop {
 public:
  /// With an `io_context` of its own. Time passes in `advance` or `run`.
  Loop();

  /// The same, with pools that are filled from `memory`.
  explicit Loop(std::pmr::memory_resource* memory);

  /// On the game's Asio executor or strand, following the wall clock.
  explicit Loop(const Executor& executor, std::pmr::memory_resource* memory = nullptr);

  /// The same, with time left to `advance`. Commands then run only inside that call.
  Loop(const Executor& executor, detail::Stepped, std::pmr::memory_resource* memory = nullptr);

  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  /// Stops the machines that are still running. They stay safe to query and to destroy. A
  /// loop that was given memory waits for the offloads that are running.
  ~Loop();

  /// One frame: ready Asio handlers and mail, then each deadline in order, then frame work.
  /// A negative or NaN step is refused, and so is a call from inside the loop.
  void advance(detail::AnyDuration step);

  /// As many frames as `total` takes. The last may be shorter.
  void advance(detail::AnyDuration total, detail::AnyDuration frame);

  /// Follows the wall clock until `stop()`, or until no timer, frame, operation, awaited completion
  /// or mailbox is outstanding. Refused on the game's executor.
  void run();

  /// Makes `run()` return. Safe from any thread.
  void stop();

  /// The time between frames on the wall clock: a sixtieth of a second unless set.
  void set_frame_length(detail::AnyDuration length);

  /// `handler` is told of each fault that takes no route and that nobody asks about, at the latest
  /// when its machine is destroyed or started again. Without one, the fault's reason is written to
  /// standard error.
  void on_unobserved_fault(std::function<void(const Outcome& fault)> handler);

  /// The time since the loop began.
  [[nodiscard]] Duration now() const;

  /// When the earliest timer is due, on the scale of `now()`.
  [[nodiscard]] std::optional<Duration> next_deadline() const;

  /// For sockets and other Asio objects. Include `<sceneflow/asio.hpp>` to use it.
  [[nodiscard]] Executor executor() const;

 private:
  friend struct detail::Access;
  detail::LoopCore* impl_;
};

}  // namespace sceneflow
