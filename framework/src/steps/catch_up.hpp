#pragma once

#include <algorithm>
#include <coroutine>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "loop/scratch_list.hpp"
#include "steps/journal.hpp"
#include "steps/tween.hpp"

namespace sceneflow::detail {

/// The moment before the save at which a step or a subcommand has ended. A script that awaits it
/// waits only if a catch-up is under way.
struct PastMoment {
  static constexpr std::uint32_t cut = ~std::uint32_t{0};

  /// What comes first among all that happened at one time.
  enum class Kind : unsigned char { end, deadline };

  PastMoment(const Journal& journal, const Stretch& stretch) noexcept
      : ago(std::max(journal.ago(stretch.ended.age), Duration::zero())),
        losses(stretch.fate == Fate::cut ? cut : journal.losses),
        kind(Kind::end),
        turn(stretch.ended.turn) {}
  /// That of a node's timer.
  PastMoment(Duration due, std::uint32_t lost, const Node& node) noexcept
      : ago(due), losses(lost), kind(Kind::deadline), turn(node.order) {}

  /// At a tie a race's winner goes before its losers, and what was cut comes last, since whatever
  /// cut it has to come again first.
  bool operator<(const PastMoment& other) const noexcept {
    return std::tuple{other.ago, losses, kind, turn} <
           std::tuple{ago, other.losses, other.kind, other.turn};
  }

  struct Awaiter : std::suspend_always {
    Awaiter(const PastMoment& awaited, CommandNode& waiting) noexcept
        : moment(awaited), node(waiting) {}
    [[nodiscard]] bool await_suspend(std::coroutine_handle<> frame) const;

    const PastMoment& moment;
    CommandNode& node;
  };
  [[nodiscard]] Awaiter awaiter(CommandNode& node) const noexcept { return {*this, node}; }

  Duration ago;
  std::uint32_t losses;
  Kind kind;
  std::uint64_t turn;
};

/// Brings a restored script to where it was, by playing its past in order and in no time.
///
/// Time counts down to the moment of the save. What had ended waits for the moment at which it did,
/// and the timers of a step that was under way run from the moment at which it began. So each race
/// is decided as it was. All that waits for anything else simply stands.
class SCENEFLOW_API CatchUp {
 public:
  /// From here on, the host's restored scripts wait for `run`.
  explicit CatchUp(Journals& journals, Pool& pool) noexcept;
  CatchUp(const CatchUp&) = delete;
  CatchUp& operator=(const CatchUp&) = delete;
  ~CatchUp();

  /// `top` is the command or the step that has been started meanwhile.
  void run(CommandNode& top);

  /// Lets the timers of a resumed step or subcommand use up its age.
  void credit(Journal& journal);
  /// For a race that begins now, and in which a branch has a lead.
  void expect_leads(CommandNode& owner);
  /// Lets the timers of such a branch run from that much before the race began.
  void credit_lead(Journal& branch, Duration lead);
  /// Resumes `node` then. False if that moment has come.
  [[nodiscard]] bool hold(CommandNode& node, const PastMoment& moment);
  /// Makes the tween's first call, once it is known how far that has come.
  void begin_later(Tweener& tweener);

 private:
  struct Credit {
    Journal* journal;  // pinned
    Duration ago;      // the time that its timers have reached
  };
  struct Race {
    CommandNode* owner;  // pinned
    Duration ago;        // when it began
  };
  struct Deadline {
    Node* node;
    PastMoment moment;
  };

  void credit_leads();
  std::optional<Deadline> next_deadline();
  void pass_time(Duration ago);
  void resume(Node& node, CommandNode& top);

  Journals& journals_;
  std::pmr::vector<Credit> credits_;
  std::pmr::vector<Race> races_;  // with leads; their branches may still lack journals
  std::pmr::multimap<PastMoment, CommandNode*> held_;  // pinned
  ScratchList<Tweener*> tweeners_;                     // pinned
  Duration ago_ = never;  // the time of the code that is running, as far as that is known
  std::uint64_t work_ = 0;
};

/// Null unless one is under way in the node's host.
[[nodiscard]] inline CatchUp* catch_up_around(const Node& node) noexcept {
  const Journals* journals = script_host_of(node).find_journals();
  return journals != nullptr ? journals->catch_up : nullptr;
}

}  // namespace sceneflow::detail
