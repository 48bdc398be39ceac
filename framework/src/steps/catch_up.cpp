#include "steps/catch_up.hpp"

#include <algorithm>

#include "steps/deadlines.hpp"

namespace sceneflow::detail {
namespace {

/// Looks at a node. Past this, which takes about a second, steps drop the rest of their time.
constexpr std::uint64_t most_work = 20'000'000;
constexpr std::uint64_t work_of_resuming = 16;

/// In a pause no line holds them.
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
    : journals_(journals), credits_(&pool), held_(&pool), tweeners_(pool) {
  SCENEFLOW_ASSERT(journals.catch_up == nullptr, "a host has one catch-up at a time");
  journals.catch_up = this;
}

CatchUp::~CatchUp() {
  journals_.catch_up = nullptr;
  for (const Credit& credit : credits_) {
    for_each_timer(*credit.keeper, [](Node& node) { node.rearm(); });
  }
  for (const Credit& credit : credits_) credit.keeper->unpin();
  for (const auto& [moment, node] : held_) node->unpin();
  for (Tweener* tweener : tweeners_) tweener->unpin();
}

void CatchUp::credit(CommandNode& keeper) {
  credits_.push_back({&keeper, keeper.age()});
  keeper.pin();
  ago_ = keeper.age();
}

/// What had ended at once does so again, or a race would start branches that it never had.
bool CatchUp::hold(CommandNode& node, const PastMoment& moment) {
  const bool is_next = held_.empty() || !(held_.begin()->first < moment);
  if (moment.ago >= ago_ && is_next && !moment.is_cut) return false;
  held_.emplace(moment, &node);
  node.pin();
  node.wait_for(never, true);
  return true;
}

void CatchUp::begin_later(Tweener& tweener) {
  tweeners_.push_back(&tweener);
  tweener.pin();
}

/// Its own timer and its branches'. A step inside it has a time of its own.
void CatchUp::for_each_timer(CommandNode& keeper, NodeVisitor visit) {
  ++work_;
  if (keeper.ending()) return;
  if (keeper.waits_for_timer()) return visit(keeper);
  if (keeper.wait() != Wait::branches) return;
  keeper.for_each_child([&](Node& child) {
    ++work_;
    if (!child.is_command() || child.as_command().role() != Role::branch) return;
    const Journal* journal = journals_.find(child);
    if (journal == nullptr || !journal->is_step) for_each_timer(child.as_command(), visit);
  });
}

/// The earliest that lay before the save.
CatchUp::Deadline CatchUp::next_deadline() {
  Deadline next;
  for (const Credit& credit : credits_) {
    for_each_timer(*credit.keeper, [&](Node& node) {
      const Duration ago = credit.ago - time_to_deadline(node);
      if (ago < next.ago) return;
      if (next.node == nullptr || ago > next.ago || node.order < next.node->order) {
        next = {&node, ago};
      }
    });
  }
  return next;
}

void CatchUp::pass_time(Duration ago) {
  ago_ = ago;
  for (Credit& credit : credits_) {
    if (credit.ago <= ago) continue;
    for_each_timer(*credit.keeper, [&](Node& node) { use_up_time(node, credit.ago - ago); });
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
    const Deadline deadline = work_ < most_work ? next_deadline() : Deadline{};
    const auto held = held_.begin();
    if (held != held_.end() && (deadline.node == nullptr || held->first.ago > deadline.ago ||
                                (held->first.ago == deadline.ago && !held->first.is_cut))) {
      if (work_ < most_work) pass_time(held->first.ago);
      CommandNode& node = *held_.extract(held).mapped();
      const Rollback unpin{[&node] { node.unpin(); }};
      if (!node.ending()) resume(node, top);
    } else if (deadline.node != nullptr) {
      pass_time(deadline.ago);
      resume(*deadline.node, top);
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
