#include "command/missed_events.hpp"

#include <algorithm>
#include <string>

#include "command/scope.hpp"
#include "loop/scratch_list.hpp"

namespace sceneflow::detail {
namespace {

/// The parent of `missed`, and the nodes that it has started since.
void for_each_later_node(const MissedEvents& missed, NodeVisitor visit) {
  visit(*missed.parent());
  for (Node* node = missed.younger_sibling(); node != nullptr; node = node->younger_sibling()) {
    if (!node->ending()) node->for_each_node(visit);
  }
}

}  // namespace

MissedEvents::MissedEvents(CommandNode& owner) noexcept
    : Node(owner.host(), Kind::helper), events_(&owner.loop().pool) {
  attach_to(owner);
}

void MissedEvents::collect_for(Join& join) noexcept {
  Scheduler& scheduler = join.owner.scheduler();
  const auto make = [&] {
    List<Node>& draining = join.owner.host().listeners().draining;
    join.missed = &scheduler.pool().make<MissedEvents>(join.owner);
    join.missed->join_ = &join;
    join.missed->begin_wait(Wait::drain, &draining);
  };
  if (!try_allocating(make)) scheduler.on_out_of_memory();
}

bool MissedEvents::keep(EventListeners& listeners, const Event& event, std::uint64_t order,
                        bool is_taken) {
  bool kept = false;
  for (Node& node : listeners.draining) {
    auto& missed = static_cast<MissedEvents&>(node);
    if (missed.order > order || missed.paused() || Scope::is_deaf(missed)) continue;
    if (missed.is_full()) continue;
    missed.events_.push_back({event, is_taken || kept});
    kept = true;
  }
  return kept;
}

void MissedEvents::replay() noexcept {
  if (join_ != nullptr) std::exchange(join_, nullptr)->missed = nullptr;
  if (events_.empty()) return stop();
  end_wait();
  begin_wait(Wait::forever);
  wake();
}

void MissedEvents::resume() {
  // The end of a race wakes the races around it in turn, and those go first.
  constexpr int most_turns = 1024;
  if (!scheduler().ready().empty() && ++turns_yielded_ < most_turns) return replay();
  if (MissedEvents* next = successor()) {
    next->events_.splice(next->events_.begin(), events_);
    return stop();
  }
  const Pin pin{*this};
  const Event event = std::move(events_.front().event);
  events_.pop_front();
  turns_yielded_ = 0;
  offer(event);
  if (!ending()) replay();
}

/// The one that collects for the command now, if that drains again.
MissedEvents* MissedEvents::successor() const noexcept {
  MissedEvents* found = nullptr;
  for_each_later_node(*this, [&](Node& node) {
    if (node.wait() == Wait::drain && &node.host() == &host() && found == nullptr) {
      found = static_cast<MissedEvents*>(&node);
    }
  });
  return found;
}

void MissedEvents::offer(const Event& event) {
  struct Listener {
    Node* node;
    std::uint64_t order;
  };
  ScratchList<Listener> audience{scheduler().pool()};
  const Rollback unpin{[&] {
    for (const Listener& listener : audience) listener.node->unpin();
  }};
  for_each_later_node(*this, [&](Node& node) {
    if (node.wait() != Wait::event || &node.host() != &host()) return;
    if (node.awaited_event() != nullptr && !node.awaited_event()->matches(event)) return;
    audience.push_back({&node, node.order});
    node.pin();
  });
  std::ranges::sort(audience, {}, &Listener::order);
  for (const auto& [node, waited_since] : audience) {
    if (node->wait() != Wait::event || node->order != waited_since) continue;
    node->unlink();
    node->hear(event);
  }
}

/// If the command ends by itself, what follows it would have heard the events that are left.
void MissedEvents::clean_up() noexcept {
  if (join_ != nullptr) join_->missed = nullptr;
  const CommandNode& owner = parent()->as_command();
  if (events_.empty() || owner.status() == RunStatus::terminated) return;
  const auto pass_on = [&] {
    if (owner.role() == Role::branch && !owner.parent()->ending()) {
      auto& next = scheduler().pool().make<MissedEvents>(owner.parent()->as_command());
      next.events_.swap(events_);
      return next.replay();
    }
    for (const Missed& missed : events_) {
      if (!missed.is_taken) host().send(missed.event);
    }
  };
  attempt(pass_on, [this](const Outcome& /*fault*/) { scheduler().on_out_of_memory(); });
}

}  // namespace sceneflow::detail
