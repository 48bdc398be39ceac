#pragma once

#include <coroutine>
#include <cstdint>
#include <string_view>

#include <sceneflow/command.hpp>

#include "command/execution.hpp"
#include "command/layout.hpp"
#include "core/attempt.hpp"

namespace sceneflow::detail {

struct Join;

/// What a command is to its parent.
enum class Role : unsigned char {
  top,         // its scope started it, and is given its outcome
  subcommand,  // spawned or executed
  modal,       // a subcommand that runs on top of its state
  callback,    // hidden: listen, every, a handle's callback
  branch,      // hidden: an argument of a join or a race
};

/// A node that runs a command object, a coroutine, or both. Its own record outlives them for as
/// long as a `Handle` does.
class SCENEFLOW_API CommandNode final : public Node {
 public:
  /// Constructs a command, which does nothing until `start`. `name` must outlive it; null stands
  /// for the type's name. If the constructor throws, the command faults when it is started.
  template <class Construct>
  SCENEFLOW_INLINE static CommandNode& create(Host& host, const CommandType& type,
                                              const Construct& construct, const char* name);
  SCENEFLOW_INLINE static CommandNode& create(Host& host, const Recipe& recipe);
  static CommandNode& create(Host& host, Task task);

  /// Runs it up to its first suspension, as the newest child of `parent`. `position` means
  /// something only to that parent.
  void start(Node& parent, Role role, std::uint32_t position = 0) noexcept;
  /// The same with that many pauses, in place of the parent's.
  void start_with_pauses(unsigned pauses, Node& parent, Role role,
                         std::uint32_t position = 0) noexcept;
  /// The same as `start`, in one piece with the `create` of a command that has an object. If its
  /// constructor has ended the parent, it is terminated instead.
  SCENEFLOW_INLINE void start_at_once(Node& parent, Role role, std::uint32_t position) noexcept;

  /// For a command that is starting: drops its object, and runs `task` in its place.
  void replace_with(Task task) noexcept;
  /// The same for a test's stub, which keeps the name and whose stop is reported.
  void replace_with_stub(Task task) noexcept;

  /// Ends it, unless it is already ending. If it is executing, it stops at its next suspension.
  void finish(Outcome&& outcome) noexcept;
  void terminate() noexcept;
  void stop() noexcept override;
  /// Unlike `finish`, this does not drop the fault if the command is ending.
  void fail(Outcome&& fault) noexcept override;

  [[nodiscard]] RunStatus status() const noexcept {
    return ending() ? status_ : RunStatus::running;
  }
  [[nodiscard]] Role role() const noexcept { return role_; }
  [[nodiscard]] std::uint32_t position() const noexcept { return position_; }
  void set_position(std::uint32_t position) noexcept { position_ = position; }
  /// It has only a coroutine, which observers and traces do not show.
  [[nodiscard]] bool hidden() const noexcept { return type_ == nullptr; }
  [[nodiscard]] const CommandType* type() const noexcept { return type_; }
  [[nodiscard]] CommandBase* command() const noexcept { return command_; }
  [[nodiscard]] std::string_view name() const noexcept;
  [[nodiscard]] LoopCore& loop() const noexcept { return loop_; }

  /// Meaningful once it has succeeded or faulted.
  [[nodiscard]] Outcome& outcome() noexcept { return outcome_; }
  [[nodiscard]] const Outcome& outcome() const noexcept { return outcome_; }
  /// The same, for someone who takes over the responsibility for a fault.
  const Outcome& observe() noexcept;
  [[nodiscard]] bool is_observed() const noexcept { return custody_ == Custody::observer; }
  /// Observes the fault by telling the loop's handler of unobserved faults.
  void report_fault() noexcept;
  /// The oldest fault of a child of `parent` that nobody has observed. It counts as observed now.
  [[nodiscard]] static std::optional<Outcome> claim_unobserved_fault(const Node& parent) noexcept;

  [[nodiscard]] std::uint32_t handle_count() const noexcept { return handles_; }
  void add_handle() noexcept { ++handles_; }
  void remove_handle() noexcept {
    SCENEFLOW_ASSERT(handles_ > 0, "a handle is removed once");
    if (handles_ == 1 && life() >= Life::stopped) return remove_last_handle();
    --handles_;
  }

  /// Calls a hook of a command that is not ending. An exception is its fault.
  template <class Hook>
  void call_hook(const Hook& hook) noexcept {
    if (ending() || command_ == nullptr) return;
    const Execution execution{*this};
    attempt([&] { hook(*command_); }, [this](Outcome fault) { fail(std::move(fault)); });
  }
  [[nodiscard]] bool has_pause_hooks() const noexcept { return !hidden() && type_->hears_pauses; }

  // For its coroutines.
  /// False if it is ending, so that `frame` must stay suspended for good.
  [[nodiscard]] bool suspend(std::coroutine_handle<> frame) noexcept {
    if (wait() == Wait::frame) end_wait();
    suspended_ = frame;
    return !ending();
  }
  void suspend_for_frame(std::coroutine_handle<> frame) noexcept {
    suspended_ = frame;
    if (wait() != Wait::frame && !ending()) wait_for_frame();
  }
  void continue_with(std::coroutine_handle<> frame) noexcept {
    suspended_ = frame;
    continues_ = true;
  }
  void return_with(Outcome&& outcome) noexcept;

  // Its wait. Each call that takes an argument may need memory, and changes nothing if it fails.
  using Node::wait_for;
  void wait_for(EventAwaiter& awaiter);
  void wait_for(ConditionAwaiter& awaiter);
  void wait_for(CommandNode& other);
  void wait_for(AsyncResult& result);
  void wait_for(Join& join);
  void wait_for_skip();
  using Node::end_wait;

  /// What it waits for. `wait()` tells which of these may be asked.
  [[nodiscard]] const EventPattern* awaited_event() const noexcept override {
    SCENEFLOW_ASSERT(wait() == Wait::event, "it waits for an event");
    return &awaited_.event->pattern;
  }
  [[nodiscard]] CommandNode& awaited_command() const noexcept {
    SCENEFLOW_ASSERT(wait() == Wait::command, "it waits for a command");
    return *awaited_.command;
  }
  [[nodiscard]] AsyncResult& awaited_result() const noexcept {
    SCENEFLOW_ASSERT(wait() == Wait::result, "it waits for a result");
    return *awaited_.result;
  }
  [[nodiscard]] Join& awaited_join() const noexcept {
    SCENEFLOW_ASSERT(wait() == Wait::branches, "it waits for its branches");
    return *awaited_.join;
  }
  /// The nodes that wait for this one to end.
  [[nodiscard]] const List<Node>& watchers() const noexcept { return watchers_; }
  /// The same, for a node that is about to join them.
  [[nodiscard]] List<Node>& admit_watcher() noexcept {
    ends_quietly_ = false;
    return watchers_;
  }

  bool hear(const Event& event) override;
  bool recheck_wait() noexcept override;
  void for_each_object(MemoryVisitor visit) const noexcept override;

 private:
  friend class Node;

  /// Who answers for its fault, if it has one.
  enum class Custody : unsigned char {
    itself,    // until it has stopped
    owner,     // it stays among its parent's children, for as long as a handle may observe it
    machine,   // the owner has ended too, so it waits in the scheduler's list
    observer,  // someone has observed it
  };

  /// The member that `wait()` names.
  union Awaited {
    EventAwaiter* event;
    ConditionAwaiter* condition;
    CommandNode* command;
    AsyncResult* result;
    Join* join;
  };

  CommandNode(Host& host, LoopCore& loop, const CommandType* type, const char* name,
              std::size_t size) noexcept
      : Node(host, Kind::command),
        size_(static_cast<std::uint32_t>(size)),
        loop_(loop),
        type_(type),
        name_(name) {}
  ~CommandNode() = default;

  SCENEFLOW_INLINE void begin(Role role, std::uint32_t position, bool has_object) noexcept;
  SCENEFLOW_INLINE void take_task(Task task) noexcept;
  SCENEFLOW_NOINLINE void start_in_full() noexcept;
  void start_command();
  SCENEFLOW_COLD void refuse_to_start() noexcept;
  SCENEFLOW_COLD void begin_paused() noexcept;
  SCENEFLOW_INLINE void run_from(std::coroutine_handle<> frame) noexcept;
  SCENEFLOW_NOINLINE void run_on() noexcept;
  SCENEFLOW_NOINLINE void ring_for_deadline() noexcept;
  SCENEFLOW_NOINLINE void ring_for_condition() noexcept;
  bool condition_holds() noexcept;
  void decide(Outcome&& outcome) noexcept;
  SCENEFLOW_NOINLINE void leave_wait() noexcept;
  SCENEFLOW_NOINLINE void give_up_wait() noexcept;
  SCENEFLOW_NOINLINE void wake_watchers() noexcept;
  SCENEFLOW_COLD void fail_in_clean_up(Outcome&& fault) noexcept;
  SCENEFLOW_NOINLINE void announce_end_in_full() noexcept;
  SCENEFLOW_NOINLINE void fail_for_unobserved_fault() noexcept;
  SCENEFLOW_COLD void pass_fault_to_machine() noexcept;
  SCENEFLOW_COLD void escalate() noexcept;
  SCENEFLOW_NOINLINE void remove_last_handle() noexcept;
  void free_record() noexcept;

  void ring() noexcept override;
  void warm_up() const noexcept override;
  void resume() noexcept override;
  void stop_waiting() noexcept override;
  void stop_children() noexcept override;
  void clean_up() noexcept override;
  void announce_end() noexcept override;
  void on_child_ended(CommandNode& child) noexcept override;
  void on_pauses_changed() noexcept override;
  void dispose() noexcept override;

  std::uint32_t size_;
  List<Node> watchers_;
  LoopCore& loop_;
  const CommandType* type_;
  const char* name_;
  CommandBase* command_ = nullptr;
  std::coroutine_handle<> outermost_;  // owned
  std::coroutine_handle<> suspended_;
  Awaited awaited_{};
  Outcome outcome_ = success();
  std::uint32_t handles_ = 0;
  std::uint32_t position_ = 0;

 public:
  /// The Asio operations that its branches have in flight.
  std::uint32_t operations_below = 0;
  /// How many subcommands its own code has spawned. Each starts with its number as its position.
  std::uint32_t spawned = 0;

 private:
  Role role_ = Role::subcommand;
  RunStatus status_ = RunStatus::terminated;  // counts once it is ending
  Custody custody_ = Custody::itself;
  bool continues_ = false;      // `suspended_` is to be resumed at once
  bool calls_on_stop_ = false;  // its object has started, and has that hook
  bool ends_quietly_ = false;   // it has started, and only its parent wants to know how it ends
  bool is_stub_ = false;
  bool has_had_faulted_child_ = false;
};

/// The branch of `command` whose code is running, or else the command. What that code starts ends
/// with it.
[[nodiscard]] SCENEFLOW_API CommandNode& owner_for(CommandNode& command) noexcept;

inline CommandNode& Node::as_command() const noexcept {
  SCENEFLOW_ASSERT(is_command(), "the node is a command");
  return static_cast<CommandNode&>(const_cast<Node&>(*this));
}

template <class Construct>
CommandNode& CommandNode::create(Host& host, const CommandType& type, const Construct& construct,
                                 const char* name) {
  LoopCore& loop = host.scheduler.loop;
  const std::size_t alignment = type.alignment;
  const std::size_t size = block_size<CommandNode>(type.id.size, alignment);
  auto& node = *::new (loop.pool.take(size)) CommandNode(host, loop, &type, name, size);
  attempt(
      [&] {
        const Constructed made = construct(place_after(&node, alignment));
        node.command_ = made.command;
        Access::impl(*made.context) = {&node, node.host().controller};
      },
      [&](Outcome fault) { node.outcome_ = std::move(fault); });
  return node;
}

CommandNode& CommandNode::create(Host& host, const Recipe& recipe) {
  CommandNode& node = create(host, recipe.type, recipe.construct, nullptr);
  if (recipe.name != nullptr && node.command_ != nullptr) node.name_ = recipe.name(*node.command_);
  return node;
}

void CommandNode::start_at_once(Node& parent, Role role, std::uint32_t position) noexcept {
  SCENEFLOW_ASSERT(!hidden() && watchers_.empty(), "it has just been made, with an object");
  if (parent.ending()) [[unlikely]] {
    return terminate();
  }
  attach_to(parent);
  ends_quietly_ = true;
  begin(role, position, true);
}

void CommandNode::begin(Role role, std::uint32_t position, bool has_object) noexcept {
  SCENEFLOW_ASSERT(&parent()->host() == &host(), "a command starts in the host that made it");
  role_ = role;
  position_ = position;
  if (has_object) ++depth_;

  Scheduler& shared = scheduler();
  const Execution execution{shared, *this};
  if (!has_object || command_ == nullptr || depth_ > shared.nesting_limit || paused() ||
      host().reports_commands || type_->starts || type_->helpers != 0) [[unlikely]] {
    return start_in_full();
  }
  calls_on_stop_ = type_->stops;
  attempt([this] { take_task(command_->run()); }, [this](Outcome&& f) { fail(std::move(f)); });
  if (outermost_ && !ending()) run_from(outermost_);
  if (paused()) begin_paused();
}

/// Takes the frame out of a task, and tells it which node it belongs to.
void CommandNode::take_task(Task task) noexcept {
  const auto frame = std::exchange(Access::impl(task), nullptr);
  if (frame) frame.promise().node = this;
  outermost_ = frame;
}

/// A helper that returns has its caller continue, so the stack does not grow with the returns.
void CommandNode::run_from(std::coroutine_handle<> frame) noexcept {
  frame.resume();
  if (continues_) run_on();
}

}  // namespace sceneflow::detail
