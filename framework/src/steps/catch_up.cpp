#include "steps/catch_up.hpp"

#include <algorithm>

#include "steps/deadlines.hpp"

namespace sceneflow::detail {
namespace {

/// Work is counted in nodes that have been looked at. Past this much, which takes about a second,
/// steps drop the rest of their time.
constexpr std::uint64_t most_work = 20'000'000;
constexpr std::uint64_t work_of_resuming = 16;

/// The command that was woken first, from `top` down. It takes a search, since woken commands stand
/// in no line during a pause.
Node* first_woken(const Node& top) noexcept {
  Node* first = top.woken() && !top.ending() ? const_cast<Node*>(&top) : nullptr;
  top.for_each_child([&first](const Node& child) {
    Node* found = child.is_command() ? first_woken(child) : nullptr;
    if (found != nullptr && (first == nullptr || found->order < first->order)) first = found;
  });
  return first;
}

}  // namespace

bool PastMoment::Awaiter::await_suspend(std::coroutine_handle<> frame) const {
  if (!node.suspend(frame)) return true;
  CatchUp* catch_up = catch_up_around(node);
  return catch_up != nullptr && catch_up->hold(node, moment);
}

CatchUp::CatchUp(Journals& journals, Pool& pool) noexcept
    : journals_(journals), credits_(&pool), races_(&pool), held_(&pool), tweeners_(pool) {
  SCENEFLOW_ASSERT(journals.catch_up == nullptr, "a host has one catch-up at a time");
  journals.catch_up = this;
}

CatchUp::~CatchUp() {
  journals_.catch_up = nullptr;
  for (const Credit& credit : credits_) {
    credit.journal->for_each_timer([](Node& node) { node.rearm(); });
  }
  for (const Credit& credit : credits_) credit.journal->unpin();
  for (const Race& race : races_) race.owner->unpin();
  for (const auto& [moment, node] : held_) node->unpin();
  for (Tweener* tweener : tweeners_) tweener->unpin();
}

void CatchUp::credit(Journal& journal) {
  ago_ = journal.time();
  credits_.push_back({&journal, ago_});
  journal.pin();
}

void CatchUp::expect_leads(CommandNode& owner) {
  races_.push_back({&owner, ago_});
  owner.pin();
}

void CatchUp::credit_lead(Journal& branch, Duration lead) {
  const auto race =
      std::ranges::find(races_.rbegin(), races_.rend(), branch.keeper().parent(), &Race::owner);
  const Duration begun = race != races_.rend() ? race->ago : Duration::zero();
  credits_.push_back({&branch, later(begun, lead)});
  branch.pin();
  ago_ = credits_.back().ago;
}

/// A branch is credited as it gets its journal.
void CatchUp::credit_leads() {
  for (const Race& race : races_) {
    if (!race.owner->ending()) give_journals_to_branches(*race.owner);
  }
  for (; !races_.empty(); races_.pop_back()) races_.back().owner->unpin();
}

/// What had ended at once does so again, or a race would start branches that it never had.
bool CatchUp::hold(CommandNode& node, const PastMoment& moment) {
  const bool is_next = held_.empty() || !(held_.begin()->first < moment);
  if (moment.ago >= ago_ && is_next && moment.losses != PastMoment::cut) return false;
  held_.emplace(moment, &node);
  node.pin();
  node.wait_for(never, true);
  return true;
}

void CatchUp::begin_later(Tweener& tweener) {
  tweeners_.push_back(&tweener);
  tweener.pin();
}

/// The earliest that lay before the save.
std::optional<CatchUp::Deadline> CatchUp::next_deadline() {
  std::optional<Deadline> next;
  for (const Credit& credit : credits_) {
    work_ += credit.journal->for_each_timer([&](Node& node) {
      const Duration ago = credit.ago - time_to_deadline(node);
      const Duration latest{credit.journal->progress().is_due ? 1 : 0};
      if (ago < (next ? std::max(next->moment.ago, latest) : latest)) return;
      const PastMoment moment{ago, journals_.around(node)->losses, node};
      if (!next || moment < next->moment) next = Deadline{&node, moment};
    });
  }
  return next;
}

void CatchUp::pass_time(Duration ago) {
  ago_ = ago;
  for (Credit& credit : credits_) {
    if (credit.ago <= ago) continue;
    work_ +=
        credit.journal->for_each_timer([&](Node& node) { use_up_time(node, credit.ago - ago); });
    credit.ago = ago;
  }
}

/// Resumes all that this wakes, too.
void CatchUp::resume(Node& node, CommandNode& top) {
  work_ += work_of_resuming;
  const bool is_paused = node.paused();
  node.resume_now();
  top.scheduler().run_ready();
  while (Node* woken = is_paused ? first_woken(top) : nullptr) woken->resume_now();
}

void CatchUp::run(CommandNode& top) {
  const Pin pin{top};
  if (Node* woken = first_woken(top)) resume(*woken, top);
  while (true) {
    credit_leads();
    const std::optional<Deadline> deadline = work_ < most_work ? next_deadline() : std::nullopt;
    const auto held = held_.begin();
    if (held != held_.end() && (!deadline || held->first < deadline->moment)) {
      if (work_ < most_work) pass_time(held->first.ago);
      CommandNode& node = *held_.extract(held).mapped();
      const Rollback unpin{[&node] { node.unpin(); }};
      if (!node.ending()) resume(node, top);
    } else if (deadline) {
      pass_time(deadline->moment.ago);
      resume(*deadline->node, top);
    } else {
      break;
    }
  }
  if (work_ < most_work) pass_time(Duration::zero());
  journals_.catch_up = nullptr;
  for (Tweener* tweener : tweeners_) {
    if (!tweener->ending()) tweener->call();
  }
}

}  // namespace sceneflow::detail
