#include "steps/skip.hpp"

#include <algorithm>

#include <sceneflow/detail/steps.hpp>

#include "loop/scratch_list.hpp"
#include "steps/awaited.hpp"
#include "steps/deadlines.hpp"
#include "steps/script_host.hpp"

namespace sceneflow::detail {
namespace {

constexpr Duration frame_length{16'666'667};
constexpr std::uint32_t most_passes = 100'000;  // of `skipped`, while no time passes

/// Nodes that have their turn at one moment, in the order in which they began to wait.
class Turns {
 public:
  explicit Turns(Pool& pool) noexcept : turns_(pool) {}
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;
  ~Turns() {
    for (const Turn& turn : turns_) turn.node->unpin();
  }

  [[nodiscard]] bool empty() const noexcept { return turns_.empty(); }

  void add(Node& node) {
    turns_.push_back({&node, node.order, node.wait()});
    node.pin();
  }

  /// Passes over each whose wait an earlier turn has ended.
  template <class Take>
  void take(const Take& take_turn) {
    if (turns_.size() > 1) {
      std::ranges::sort(turns_, {}, [](const Turn& turn) {
        return std::pair{turn.wait == Wait::frame_end, turn.order};
      });
    }
    for (const auto& [node, order, wait] : turns_) {
      if (node->wait() == wait && node->order == order && !node->woken()) take_turn(*node);
    }
  }

 private:
  struct Turn {
    Node* node;
    std::uint64_t order;
    Wait wait;
  };

  ScratchList<Turn> turns_;
};

/// One skip. The machine's clock stands, so time passes for the command as its deadlines are
/// brought nearer and its nodes grow older. Their alarms then ring as they would on the loop.
class Skipper final : public Runaway {
 public:
  explicit Skipper(CommandNode& top) noexcept
      : top_(top), pin_(top), scheduler_(top.scheduler()), nodes_(scheduler_.pool()) {}

  Skip run() {
    Skip reached = Skip::finished;
    scheduler_.run_ahead(*this, [&] {
      const Rollback rearm{[this] { top_.for_each_node([](Node& node) { node.rearm(); }); }};
      reached = go_as_far_as_possible();
      if (has_run_frames_) requeue_frame_work();
    });
    return reached;
  }

  [[nodiscard]] static Skipper* around(const Node& node) noexcept {
    auto* skipper = static_cast<Skipper*>(node.scheduler().runaway());
    return skipper != nullptr && node.lies_within(skipper->top_) ? skipper : nullptr;
  }

  /// False once a loop of `skipped` has gone on for too long.
  [[nodiscard]] bool lets_pass() noexcept { return ++passes_ <= most_passes; }

 private:
  bool do_next_work() override {
    const auto is_ours = [this](const QueuedCall& call) {
      return call.addressee() != nullptr && call.addressee()->lies_within(top_) &&
             !call.must_wait();
    };
    return !top_.ending() && (script_host_of(top_).do_work_below(top_) ||
                              (has_inner_flows_ && scheduler_.run_call_ahead(is_ours)));
  }

  Skip go_as_far_as_possible() {
    while (!top_.ending()) {
      if (passes_ > most_passes) return Skip::limit;
      if (!look_at_nodes()) continue;
      if (is_frame_due_) {
        run_frame();
        continue;
      }
      if (!needs_only_time(top_)) return Skip::blocked;
      if (time_ >= longest_skip || is_queue_full()) return Skip::limit;
      pass_time();
    }
    return Skip::finished;
  }

  /// Lists the nodes whose time runs. False if it has found work to do first, and has done that.
  bool look_at_nodes() {
    nodes_.erase_from(nodes_.begin());
    next_deadline_ = never;
    wants_frames_ = false;
    bool has_work = false;
    top_.for_each_node([&](Node& node) {
      if (node.paused()) return;
      nodes_.push_back(&node);
      if (node.waits_for_timer()) {
        next_deadline_ = std::min(next_deadline_, time_to_deadline(node));
      } else if (node.waits_for_frame()) {
        wants_frames_ = true;
      } else if (node.wait() == Wait::skip) {
        has_work = true;
      } else if (!has_inner_flows_ && node.kind() == Node::Kind::helper &&
                 node.inner_host() != nullptr) {
        has_inner_flows_ = has_work = true;
      }
    });
    if (!has_work) return true;
    Turns woken{scheduler_.pool()};
    for (Node* node : nodes_) {
      if (node->wait() == Wait::skip) woken.add(*node);
    }
    scheduler_.settle();
    woken.take([this](Node& node) {
      node.wake();
      scheduler_.settle();
    });
    return false;
  }

  /// Goes to the next deadline or frame, and rings the timers that are due then.
  void pass_time() {
    const Duration to_frame = frame_length - time_ % frame_length;
    const Duration passed =
        std::min({next_deadline_, wants_frames_ ? to_frame : never, longest_skip - time_});
    time_ += passed;
    if (passed > Duration::zero()) {
      passes_ = 0;
      is_frame_due_ = time_ % frame_length == Duration::zero();
    }
    Turns due{scheduler_.pool()};
    for (Node* node : nodes_) {
      node->add_age(passed);
      if (node->waits_for_timer() && use_up_time(*node, passed)) due.add(*node);
    }
    if (due.empty() && is_frame_due_) return run_frame();
    due.take([this](Node& node) {
      if (node.paused() || node.time_left() > Duration::zero()) return;
      node.hasten(Duration::zero());  // a change of the time scale has armed it again
      scheduler_.loop.count_stimulus();
      scheduler_.ring_ahead(node);
    });
  }

  /// As in the loop's frames, each that stays gets a new order.
  void run_frame() {
    is_frame_due_ = false;
    Turns turns{scheduler_.pool()};
    for (Node* node : nodes_) {
      if (node->waits_for_frame()) turns.add(*node);
    }
    has_run_frames_ = has_run_frames_ || !turns.empty();
    scheduler_.loop.count_stimulus();
    turns.take([this](Node& node) {
      const std::uint64_t order = node.order;
      if (!node.paused()) scheduler_.ring_ahead(node);
      if (node.order == order && node.waits_for_frame()) node.order = scheduler_.loop.next_order();
    });
  }

  /// Makes the order of the loop's queues the one that the frames of the skip have led to.
  void requeue_frame_work() {
    Turns turns{scheduler_.pool()};
    top_.for_each_node([&](Node& node) {
      if (node.waits_for_frame() && !node.paused()) turns.add(node);
    });
    turns.take([](Node& node) { node.go_to_end_of_line(); });
  }

  /// What the command sends is routed after the skip, so it must not go on to lose events.
  [[nodiscard]] bool is_queue_full() const noexcept {
    return scheduler_.queue()->sent() >= scheduler_.limits().queued_events;
  }

  CommandNode& top_;
  Pin pin_;
  Scheduler& scheduler_;
  ScratchList<Node*> nodes_;  // as of the last look, until any code has run
  Duration time_{};
  Duration next_deadline_{};
  std::uint32_t passes_ = 0;
  bool wants_frames_ = false;
  bool is_frame_due_ = false;
  bool has_run_frames_ = false;
  bool has_inner_flows_ = false;
};

/// A command that has opened a modal is paused, but does not count as suspended: its modal runs.
bool is_suspended(CommandNode& command) {
  bool is_paused = command.paused();
  if (is_paused) {
    command.for_each_node([&](const Node& node) { is_paused = is_paused && node.paused(); });
  }
  return is_paused;
}

class QueuedSkip final : public QueuedCall {
 public:
  explicit QueuedSkip(std::function<CommandNode*()> find) noexcept : find_(std::move(find)) {}

  void run() override {
    if (CommandNode* command = find_()) Skipper{*command}.run();
  }
  void destroy(Pool& pool) noexcept override { pool.destroy(*this); }
  [[nodiscard]] bool must_wait() const noexcept override {
    CommandNode* command = find_();
    return command != nullptr && is_suspended(*command);
  }

 private:
  std::function<CommandNode*()> find_;
};

void report_skip(CommandNode& command, bool from_outside) noexcept {
  if (!command.host().reports_commands) return;
  const Pin pin{command};
  script_host_of(command).on_skip(command, from_outside);
}

struct SkipBegins {
  struct Awaiter : std::suspend_always {
    explicit Awaiter(CommandNode& waiting) noexcept : node(waiting) {}
    [[nodiscard]] bool await_suspend(std::coroutine_handle<> frame) const {
      if (!node.suspend(frame)) return true;
      Skipper* skipper = Skipper::around(node);
      if (skipper != nullptr && skipper->lets_pass()) return false;
      node.wait_for_skip();
      return true;
    }
    CommandNode& node;
  };
  static Awaiter awaiter(CommandNode& node) noexcept { return Awaiter{node}; }
};

}  // namespace

Skip skip_command(Scheduler& scheduler, std::function<CommandNode*()> find) {
  if (scheduler.dead()) return Skip::finished;
  CommandNode* command = find();
  if (!scheduler.accepts_now() || (command != nullptr && is_suspended(*command))) {
    const bool from_outside = !scheduler.in_step();
    const Scheduler::Step step{scheduler};
    scheduler.enqueue(scheduler.pool().make<QueuedSkip>(std::move(find)));
    if (command != nullptr) report_skip(*command, from_outside);
    return Skip::queued;
  }
  Skip reached = Skip::finished;
  if (command == nullptr) return reached;
  scheduler.run_step([&] {
    Skipper skipper{*command};
    report_skip(*command, true);
    if (!command->ending()) reached = skipper.run();
  });
  return reached;
}

Skip skip_command(CommandNode& command) {
  return skip_command(command.scheduler(), [handle = Access::make<Handle>(command)] {
    CommandNode* node = Access::impl(handle);
    return node->life() == Life::running ? node : nullptr;
  });
}

bool is_being_skipped(const CommandNode& node) noexcept { return Skipper::around(node) != nullptr; }

Async<> until_skipped(CommandNode& /*pool*/) { co_await SkipBegins{}; }

}  // namespace sceneflow::detail

sceneflow::detail::Skip sceneflow::Handle::skip() const {
  return status() == RunStatus::running ? detail::skip_command(*impl_) : detail::Skip::finished;
}
