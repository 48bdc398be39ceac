#pragma once

#include <unordered_map>

#include "steps/progress.hpp"
#include "steps/script_host.hpp"

namespace sceneflow::detail {

class CatchUp;

/// The child in which a command, a step or a branch keeps its progress. A node gets one when it
/// first needs it, so a command that is no script has none.
class SCENEFLOW_API Journal final : public Node {
 public:
  /// Null if it has none.
  [[nodiscard]] static Journal* find(const Node& keeper) noexcept;
  /// Makes it if need be. The node must not have begun its own clean-up.
  static Journal& of(CommandNode& keeper) {
    Node* youngest = keeper.youngest_child();  // which it usually is
    return youngest != nullptr && youngest->order == mark ? static_cast<Journal&>(*youngest)
                                                          : find_or_make(keeper);
  }
  /// For a command that is starting: it goes on from saved progress.
  static Journal& restore(CommandNode& command, SharedProgress progress);
  /// For the branch in which a step's body is about to run.
  static Journal& begin_step(CommandNode& branch, SharedProgress progress);

  Journal(CommandNode& keeper, SharedProgress progress, Journals& journals) noexcept;

  [[nodiscard]] CommandNode& keeper() const noexcept { return parent()->as_command(); }
  [[nodiscard]] Progress& progress() const noexcept { return *progress_; }
  [[nodiscard]] Journals& journals() const noexcept { return journals_; }

  /// The age of the step or command around what it notes.
  [[nodiscard]] Duration time() const noexcept { return clock_.now(); }
  /// That, or for a branch of a race its lead: how long it has run on while a modal has suspended
  /// the step around it.
  [[nodiscard]] Duration time_to_save() const noexcept { return time() - outer_clock_.now(); }
  [[nodiscard]] std::uint64_t joins() const noexcept { return around_->joins; }
  /// How long before the save that age was `time`.
  [[nodiscard]] Duration ago(Duration time) const noexcept { return saved_age_ - time; }

  /// Visits the nodes whose timers count its time: its keeper, or else that one's branches. A step
  /// or a lead inside it has a time of its own. Gives the number of nodes that it has looked at.
  std::size_t for_each_timer(NodeVisitor visit) const { return for_each_timer(keeper(), visit); }

  /// From now on it and all its owners keep the outcomes of their subcommands.
  void note_script() {
    if (!is_script) begin_script();
  }

  /// Puts it behind its keeper's other children, so that those which follow it are new.
  using Node::link_as_youngest;

  /// Its step that is waiting has ended.
  void end_open_step(Fate fate, std::string&& result) noexcept;

  Series* open_step = nullptr;  // the step that its keeper awaits is the last passed of these
  std::uint32_t losses = 0;  // of the races that its keeper lies in, how many it had lost in a save
  bool is_script = false;
  bool is_step = false;        // its keeper is the branch of a step's body
  bool has_lead = false;       // its keeper is a branch that was saved with one
  bool in_step = false;        // its keeper is, or lies in one
  bool in_race = false;        // a race lies between its keeper and the step or command around it
  bool in_quick_step = false;  // its keeper is running the body of a step without a wait
  bool saves_age = false;      // its keeper has asked for it

 private:
  friend class Journals;

  struct Clock {
    [[nodiscard]] Duration now() const noexcept {
      return node != nullptr ? node->age() + offset : offset;
    }
    const CommandNode* node = nullptr;
    Duration offset{};
  };

  /// A journal waits in no line, so its `order` is free to tell it from other nodes.
  static constexpr std::uint64_t mark = ~std::uint64_t{0};

  static Journal& find_or_make(CommandNode& keeper);
  static Journal& make(CommandNode& keeper, SharedProgress progress);
  static Journal& make_for_branch(CommandNode& branch);
  std::size_t for_each_timer(CommandNode& node, NodeVisitor visit) const;
  void take_over_clock() noexcept;
  void start_own_clock();
  void adopt_subcommands();
  void begin_script();
  EndTime count_end() noexcept;
  bool admit(CommandNode& subcommand);
  void note_end(CommandNode& subcommand) noexcept;

  void clean_up() noexcept override;
  void dispose() noexcept override { dispose_of(*this); }

  Journals& journals_;
  SharedProgress progress_;
  // The step or command around what it notes, which is its keeper unless that is a plain branch.
  SharedProgress around_;
  Clock clock_;
  Clock outer_clock_{};  // of a branch of a race in a step
  Duration saved_age_{};
};

/// The journals of one host. They hear of its commands, and so of the subcommands of their keepers.
class SCENEFLOW_API Journals {
 public:
  explicit Journals(ScriptHost& host) noexcept : host_(host), all_(&host.scheduler.pool()) {}
  Journals(const Journals&) = delete;
  Journals& operator=(const Journals&) = delete;
  ~Journals() { SCENEFLOW_ASSERT(empty(), "nodes stop before their host dies"); }

  [[nodiscard]] bool empty() const noexcept { return all_.empty() && !next_progress_; }
  [[nodiscard]] Journal* find(const Node& keeper) const noexcept {
    const auto found = all_.find(&keeper);
    return found != all_.end() ? found->second : nullptr;
  }

  /// That of the node, or for a branch without one the nearest above it. It may be null.
  [[nodiscard]] Journal* around(const Node& node) const noexcept;

  /// The command that a scope starts next goes on from there. Null takes that back.
  void resume_next_from(SharedProgress progress) noexcept {
    next_progress_ = std::move(progress);
    host_.on_journals_changed();
  }

  /// What a save has of the next modal of `owner`. Null if it has nothing.
  [[nodiscard]] const Stretch* find_saved(CommandNode& owner, const CommandNode& dialog) const;
  /// The other branches of the races around it get journals, which keep count of their lead.
  void on_modal_opening(CommandNode& owner) const;

  /// False if the command had ended before the save, and so does not run.
  bool on_command_starting(CommandNode& command);
  void on_command_stopped(CommandNode& command) const noexcept;
  void on_providing(CommandNode& command) const noexcept;
  void on_join_starting(CommandNode& waiting, bool is_race) const;
  void on_join_ended(CommandNode& waiting) const noexcept;

  CatchUp* catch_up = nullptr;  // the one that is under way

 private:
  friend class Journal;

  bool count_join(const CommandNode& waiting) const noexcept;  // NOLINT(*-nodiscard)

  ScriptHost& host_;
  std::pmr::unordered_map<const Node*, Journal*> all_;
  SharedProgress next_progress_;
};

/// The command that a branch belongs to, or else the node itself.
[[nodiscard]] SCENEFLOW_API CommandNode& command_around(CommandNode& node) noexcept;

/// Whether its owner's coroutine has spawned it, and so will again after a restore.
[[nodiscard]] SCENEFLOW_API bool is_spawned_by_script(const CommandNode& command) noexcept;

/// Visits the running subcommands of a command and of its branches.
SCENEFLOW_API void for_each_subcommand(const CommandNode& owner,
                                       FunctionRef<void(CommandNode&)> visit);

void give_journals_to_branches(CommandNode& owner);

/// Orders commands by their ends. It is zero for one that ended while its host had no journal.
[[nodiscard]] std::uint64_t rank_of_end(const CommandNode& command) noexcept;

}  // namespace sceneflow::detail
