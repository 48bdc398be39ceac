#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <sceneflow/outcome.hpp>

#include "command/host.hpp"
#include "loop/alarm.hpp"

namespace sceneflow::detail {

/// Where a node stands. It moves down this list, and only a state's node may start over.
enum class Life : unsigned char {
  made,               // it is not in the tree yet
  running,            //
  stop_pending,       // it has ended while its code was running, and stops when that returns
  stopping_children,  //
  cleaning_up,        // its own clean-up, such as `on_stop`, is running
  stopped,            // its memory stays for as long as it is pinned
  disposed,           // only its record is left, for the handles to it
};

/// What a node waits for. It waits for one thing at a time; to wait for more, it has children.
enum class Wait : unsigned char {
  nothing,
  timer,
  unscaled_timer,
  frame,
  condition,  // which is asked in each frame
  frame_end,  // after all other frame work
  event,
  command,
  branches,
  result,
  drain,  // for the loser of a race to let go
  skip,   // for one to begin
  forever,
};

/// A member of the ownership tree.
///
/// A node has two ends. `stop()` ends its activity and that of all below it. Its memory goes when
/// the last pin does: it pins itself until it has stopped, and so do its children, its running
/// code, and an offload or operation in flight. Neither end throws or needs memory.
class SCENEFLOW_API Node : public Alarm {
 public:
  enum class Kind : unsigned char {
    command,  // a `CommandNode`
    scope,    // a `Scope`
    helper,   // any other in the tree
    tour,     // a `Tour`
  };

  using MemoryVisitor = FunctionRef<void(const void* begin, std::size_t size)>;

  [[nodiscard]] Host& host() const noexcept { return *host_; }
  [[nodiscard]] Scheduler& scheduler() const noexcept { return host_->scheduler; }
  [[nodiscard]] Node* parent() const noexcept { return parent_; }
  [[nodiscard]] Kind kind() const noexcept { return kind_; }
  [[nodiscard]] bool is_command() const noexcept { return kind_ == Kind::command; }
  [[nodiscard]] inline CommandNode& as_command() const noexcept;

  [[nodiscard]] Life life() const noexcept { return life_; }
  /// It has stopped, is stopping, or will once its running code suspends.
  [[nodiscard]] bool ending() const noexcept { return life_ > Life::running; }
  [[nodiscard]] bool lies_within(const Node& ancestor) const noexcept {
    const Node* at = this;
    while (at != nullptr && at != &ancestor) at = at->parent_;
    return at != nullptr;
  }
  /// Code of this node, or of one below it, is on the stack. During a `Tour`, that of any may be.
  [[nodiscard]] bool is_executing() const noexcept;

  /// Children first and newest first, then its own clean-up. It may be entered again from any
  /// clean-up, and then finishes the work on the spot.
  virtual void stop() noexcept;

  void pin() noexcept { ++pins_; }
  void unpin() noexcept {
    SCENEFLOW_ASSERT(pins_ > 0, "a node is unpinned once for each pin");
    if (--pins_ == 0) dispose();
  }

  /// Ends it with a fault, or passes the fault to what it belongs to.
  virtual void fail(Outcome&& fault) noexcept { parent_->fail(std::move(fault)); }

  // The tree.
  /// The host that runs inside it, if any.
  [[nodiscard]] virtual Host* inner_host() const noexcept { return nullptr; }
  [[nodiscard]] Node* youngest_child() const noexcept { return youngest_; }
  [[nodiscard]] Node* older_sibling() const noexcept { return older_; }
  [[nodiscard]] Node* younger_sibling() const noexcept { return younger_; }
  /// Those that have not stopped, oldest first. A child must not be stopped during the visit.
  template <class Visitor>
  void for_each_child(const Visitor& visit) const {
    Node* child = youngest_;
    while (child != nullptr && child->older_ != nullptr) child = child->older_;
    for (; child != nullptr; child = child->younger_) {
      if (child->life_ < Life::stopped) visit(*child);
    }
  }

  /// This node, and all that is below it.
  template <class Visitor>
  void for_each_node(const Visitor& visit) {
    visit(*this);
    if (Host* inner = kind_ == Kind::helper ? inner_host() : nullptr) inner->for_each_node(visit);
    for_each_child([&visit](Node& child) { child.for_each_node(visit); });
  }

  /// The memory in which the game's objects lie that end with this node.
  virtual void for_each_object(MemoryVisitor /*visit*/) const noexcept {}
  /// Asserts the links, counts and waits of this node and all below. Gives their number.
  std::size_t validate() const noexcept;

  // Its wait.
  [[nodiscard]] Wait wait() const noexcept { return wait_; }
  /// The wait is over, and the node is in line to be resumed.
  [[nodiscard]] bool woken() const noexcept { return turn_ == Turn::woken; }
  /// Puts the node in that line. The scheduler must be prepared to wait.
  void wake() noexcept;
  /// Called by the scheduler, which has taken it out of that line.
  void take_turn();

  /// While it waits for an event: which, or null for all.
  [[nodiscard]] virtual const EventPattern* awaited_event() const noexcept { return nullptr; }
  /// Gives it such an event, which ends the wait. Tells whether the event was handled.
  virtual bool hear(const Event& /*event*/) { return false; }

  /// Looks now whether its wait is over, and tells whether that may have led to work.
  virtual bool recheck_wait() noexcept { return false; }

  /// The machine's time for which it has run, without the time that it was paused.
  [[nodiscard]] Duration age() const noexcept { return clock(true) - since_; }
  [[nodiscard]] Duration time_left() const noexcept { return due_ - clock(wait_ == Wait::timer); }
  /// Follows a change of the machine's clock.
  void retime() noexcept;

  // For a skip or a restored script, which run ahead of the machine's clock.
  [[nodiscard]] bool waits_for_timer() const noexcept {
    return wait_ == Wait::timer || wait_ == Wait::unscaled_timer;
  }
  [[nodiscard]] bool waits_for_frame() const noexcept {
    return wait_ >= Wait::frame && wait_ <= Wait::frame_end && !woken();
  }
  void set_age(Duration age) noexcept { since_ = clock(true) - age; }
  void add_age(Duration time) noexcept { since_ -= time; }
  /// Brings its deadline that much nearer. The timer stays out of the queue until `rearm`.
  void hasten(Duration time) noexcept;
  void rearm() noexcept;
  /// Ends its wait and resumes it now, even in a pause.
  void resume_now();

  /// Whether it stands in line for a deadline, a frame or an event, at the place of its `order`.
  [[nodiscard]] bool is_in_line() const noexcept {
    return wait_ >= Wait::timer && wait_ <= Wait::event && !woken();
  }
  /// Goes to the end of that line.
  void go_to_end_of_line() noexcept;

  // Pauses are counted, since a machine can be paused while a state is suspended.
  [[nodiscard]] bool paused() const noexcept { return pauses_ > 0; }
  [[nodiscard]] bool suspended() const noexcept { return pauses_ > (scheduler().paused() ? 1 : 0); }
  [[nodiscard]] unsigned pause_count() const noexcept { return pauses_; }
  /// True if it was running.
  bool add_pause() noexcept;
  /// True if it runs again. If it is `woken()`, the caller puts it back in line.
  bool remove_pause() noexcept;

 protected:
  Node(Host& host, Kind kind) noexcept : kind_(kind), host_(&host) {}
  ~Node() { SCENEFLOW_ASSERT(!linked() && youngest_ == nullptr, "a node dies after it stops"); }

  /// Makes it run as the newest child of `parent`.
  SCENEFLOW_INLINE void attach_to(Node& parent) noexcept { attach_to(parent, parent.pauses_); }
  SCENEFLOW_INLINE void attach_to(Node& parent, unsigned pauses) noexcept;
  /// Makes it run below `parent`, which may be null, without being stopped by it.
  void run_below(Node* parent, unsigned pauses) noexcept;
  void leave_parent() noexcept;
  /// Puts it after its parent's other children.
  void link_as_youngest() noexcept;
  void move_on_to(Life next) noexcept;

  SCENEFLOW_INLINE void wait_for(Duration delay, bool scaled) noexcept;
  void wait_until_age(Duration age) noexcept;
  SCENEFLOW_INLINE void wait_for_frame(Wait wait = Wait::frame) noexcept;
  /// `host().listeners()` must have been called before.
  void wait_for_event() noexcept;
  /// For a wait that no queue of the loop knows of. A pause does not take the node out of `list`.
  void begin_wait(Wait wait, List<Node>* list = nullptr) noexcept;
  void end_wait() noexcept;
  /// The queue that held the node has let go of it.
  void clear_wait() noexcept {
    wait_ = Wait::nothing;
    turn_ = Turn::none;
  }
  /// Gives the age of a node that is not paused, and makes it zero. `now` is the machine's time.
  Duration restart_age(Duration now) noexcept { return now - std::exchange(since_, now); }
  /// The machine's clock shows exactly the time of the deadline that has rung.
  void note_deadline() noexcept {
    if (wait_ == Wait::timer) scheduler().note_deadline(due_);
  }

  /// A deadline that has rung may end other waits. This lets those that are over already go first:
  /// `ask` tells whether there are any. False if the node no longer waits for that deadline then.
  /// A deadline yields only once, or rivals that suspend and resume it could put it off for ever.
  bool let_rivals_go_first(FunctionRef<bool()> ask) noexcept;

  /// If code of this node or of one below it is running, arranges that they stop when it suspends.
  bool stop_later_if_executing() noexcept;

  void ring() noexcept override;
  virtual void resume() {}
  // The stages of `stop`, in their order.
  virtual void stop_waiting() noexcept { end_wait(); }
  virtual void stop_children() noexcept {
    while (youngest_ != nullptr) youngest_->stop();
  }
  virtual void clean_up() noexcept {}
  virtual void announce_end() noexcept { leave_parent(); }

  virtual void on_child_ended(CommandNode& /*child*/) noexcept {}
  /// Called for a helper, and for a command that waits for a result.
  virtual void on_pauses_changed() noexcept {}
  /// Validates the host that runs inside it, if any, and gives the number of items seen.
  [[nodiscard]] virtual std::size_t validate_inside() const noexcept { return 0; }
  /// Frees it, and then unpins its parent.
  virtual void dispose() noexcept = 0;

  /// A machine's scheduler lies just before its host, which is not read here to find that.
  void prefetch_host() const noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(host_) - sizeof(Scheduler);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    prefetch(reinterpret_cast<const void*>(address), 2 * sizeof(Scheduler));
  }

  /// The body of `stop`, for a node that has not stopped. For a final `Self` it makes no virtual
  /// call, and frees the node in the same pass. These two are in `execution.hpp`.
  template <class Self>
  SCENEFLOW_INLINE static void stop_as(Self& node) noexcept;
  template <class Self>
  SCENEFLOW_INLINE static void end_execution(Scheduler& scheduler, Self& node,
                                             const ExecutionLink& entry) noexcept;

  /// All that `stop` does for a running node that has no children and no clean-up.
  void stop_alone() noexcept;
  [[nodiscard]] bool has_one_pin() const noexcept { return pins_ == 1; }
  /// Makes a node that has stopped, and that no parent lists, run again in the same place.
  void run_again() noexcept;

  template <class Self>
  SCENEFLOW_INLINE static void dispose_of(Self& node) noexcept {
    Node* parent = node.parent();
    node.scheduler().pool().destroy(node);
    if (parent != nullptr) parent->unpin();
  }

 private:
  friend class Execution;
  friend class CommandNode;

  /// Why a node whose wait is over has not gone on yet.
  enum class Turn : unsigned char {
    none,
    woken,    // it is in line to be resumed, or is paused
    yielded,  // its deadline has let the rivals go first
  };

  [[nodiscard]] FrameQueue& frame_queue() const noexcept {
    LoopCore& loop = scheduler().loop;
    return wait_ == Wait::frame_end ? loop.late_frame_work : loop.frame_work;
  }

  SCENEFLOW_NOINLINE void wait_on_own_clock(Duration delay, bool scaled) noexcept;
  void stop_later() noexcept;
  void arm_timer() noexcept;
  SCENEFLOW_NOINLINE void withdraw() noexcept;
  SCENEFLOW_COLD void after_execution() noexcept;

  /// The time by which it counts. A paused node's is always zero, so that its times do not pass.
  [[nodiscard]] Duration clock(bool scaled) const noexcept {
    if (paused()) return {};
    return scaled ? scheduler().now() : scheduler().loop.now();
  }

  std::uint16_t pauses_ = 0;
  Kind kind_;
  Life life_ = Life::made;
  Wait wait_ = Wait::nothing;
  Turn turn_ = Turn::none;
  std::uint16_t depth_ = 0;  // how many commands that are not hidden it lies in, itself too
  Host* host_;
  Node* parent_ = nullptr;
  Node* youngest_ = nullptr;
  Node* older_ = nullptr;
  Node* younger_ = nullptr;
  Duration since_{};  // when its age was zero
  Duration due_{};    // of its timer
  std::uint32_t pins_ = 1;
};

inline void Node::move_on_to(Life next) noexcept {
  [[maybe_unused]] const auto step = static_cast<int>(next) - static_cast<int>(life_);
  SCENEFLOW_ASSERT(step == 1 || (step > 0 && next == Life::stopping_children),
                   "a node's life moves on by one stage, or else it begins to stop");
  life_ = next;
}

SCENEFLOW_INLINE void Node::stop_alone() noexcept {
  SCENEFLOW_ASSERT(life_ == Life::running && youngest_ == nullptr && pins_ > 1,
                   "it has no children, and its memory stays");
  end_wait();
  life_ = Life::stopped;
  --pins_;
}

inline void Node::run_again() noexcept {
  SCENEFLOW_ASSERT(life_ == Life::stopped && has_one_pin(), "nothing refers to its last run");
  life_ = Life::running;
  pin();
  order = 0;
  since_ = clock(true);
}

void Node::attach_to(Node& parent, unsigned pauses) noexcept {
  SCENEFLOW_ASSERT(parent.life_ < Life::cleaning_up, "a node that cleans up gets no children");
  run_below(&parent, pauses);
  older_ = parent.youngest_;
  if (older_ != nullptr) older_->younger_ = this;
  parent.youngest_ = this;
}

inline void Node::link_as_youngest() noexcept {
  if (younger_ == nullptr) return;
  leave_parent();
  younger_ = nullptr;
  older_ = std::exchange(parent_->youngest_, this);
  older_->younger_ = this;
}

inline void Node::run_below(Node* parent, unsigned pauses) noexcept {
  move_on_to(Life::running);
  parent_ = parent;
  if (parent != nullptr) {
    parent->pin();
    depth_ = parent->depth_;
  }
  pauses_ = static_cast<std::uint16_t>(pauses);
  since_ = clock(true);
}

inline void Node::leave_parent() noexcept {
  SCENEFLOW_ASSERT((younger_ != nullptr ? younger_->older_ : parent_->youngest_) == this,
                   "a node leaves its parent once");
  Node* const older = older_;
  Node* const younger = younger_;
  if (younger == nullptr) [[likely]] {
    parent_->youngest_ = older;
  } else {
    younger->older_ = older;
  }
  if (older != nullptr) older->younger_ = younger;
}

void Node::wait_for_frame(Wait wait) noexcept {
  SCENEFLOW_ASSERT(!linked() && !ending(), "a running node waits for one thing at a time");
  LoopCore& loop = scheduler().loop;
  FrameQueue& queue = wait == Wait::frame_end ? loop.late_frame_work : loop.frame_work;
  wait_ = wait;
  order = loop.next_order();
  queue.add(*this);
  if (paused()) queue.put_to_sleep(*this);
}

void Node::wait_for(Duration delay, bool scaled) noexcept {
  SCENEFLOW_ASSERT(!linked() && !ending(), "a running node waits for one thing at a time");
  Scheduler& shared = scheduler();
  if (!scaled || paused() || !shared.can_count_on_loop(delay)) {
    return wait_on_own_clock(delay, scaled);
  }
  LoopCore& loop = shared.loop;
  const Duration deadline = loop.now() + delay;
  due_ = shared.now() + delay;
  order = loop.next_order();
  wait_ = Wait::timer;
  loop.ring_later(*this, deadline);
}

SCENEFLOW_INLINE void Node::end_wait() noexcept {
  if (wait_ == Wait::nothing) return;
  if (waits_for_timer() && linked()) {
    scheduler().loop.cancel(*this);
  } else {
    withdraw();
  }
  clear_wait();
}

}  // namespace sceneflow::detail
