#include "prover/search.hpp"

#include <algorithm>

namespace sceneflow::detail::proving {
namespace {

/// The search may use this much, whatever its limit. Lists grow by doubling, so the process may
/// need half as much again.
constexpr std::size_t least_memory = std::size_t{520} << 20U;
constexpr std::size_t memory_per_situation = 270;

}  // namespace

Search::Search(Stepper& stepper, const ProofSettings& settings)
    : stepper_(stepper), settings_(settings), cells_(stepper.task.layout.size()) {
  situations_.add(std::string(cells_.size(), '\0'));
}

Proof Search::run() {
  while (graph_.closed() < situations_.size() && proof_.verdict == Proof::Verdict::sound &&
         is_within_limits() && is_worth_going_on()) {
    expand(graph_.closed());
    graph_.close_node();
  }
  proof_.situations = situations_.size() - 1;
  proof_.steps = graph_.edge_count();
  if (proof_.verdict == Proof::Verdict::sound || has_met_limit_) look_for_locks();
  return proof_;
}

bool Search::is_within_limits() {
  if (graph_.closed() % 64 == 63 && settings_.progress) {
    settings_.progress(graph_.closed(), situations_.size(),
                       [this] { return stepper_.growth().describe(1); });
  }
  const std::size_t allowed = std::max(least_memory / memory_per_situation, settings_.limit);
  if (situations_.size() - 1 > settings_.limit) {
    proof_.detail = "the limit of " + std::to_string(settings_.limit) + " situations was met";
  } else if ((situations_.memory() + graph_.memory() + stepper_.memory()) / memory_per_situation >
             allowed) {
    proof_.detail = "the memory that the limit allows was used up";
  } else {
    return true;
  }
  proof_.verdict = Proof::Verdict::undecided;
  has_met_limit_ = true;
  return false;
}

/// Once a search is known to need a refinement, it goes on to twice as many situations. That finds
/// further refinements, and so saves repetitions.
bool Search::is_worth_going_on() {
  if (!gives_up_at_ && graph_.closed() % 256 == 255 && stepper_.needs_more()) {
    gives_up_at_ = 2 * graph_.closed();
  }
  return graph_.closed() != gives_up_at_;
}

void Search::expand(NodeId node) {
  std::string_view key = situations_[node];
  if (node != 0 && key.front() == '\0') return;
  for (std::uint32_t& cell : cells_) cell = take_id(key);
  stepper_.go_to(cells_);
  if (stepper_.is_at_goal()) reaches_goal_[node] = true;
  if (const Invariant* broken = stepper_.broken_invariant()) {
    proof_ = {.verdict = Proof::Verdict::broken, .detail = broken->expression.text};
  } else {
    stepper_.for_each_arrival([&](const Stepper::Arrival& arrival, const Cells& cells) {
      if (arrival.has_met_goal) reaches_goal_[node] = true;
      if (arrival.kind == Stepper::Arrival::Kind::not_followed) return;
      const NodeId to = add(arrival, cells, is_excused_[node] || arrival.has_met_unless);
      if (to != node) graph_.add_edge(to, arrival.turn);
    });
    if (!stepper_.finding) return;
    proof_ = *stepper_.finding;
    last_turn_ = stepper_.turn_to_finding;
  }
  found_.resize(situations_.size());
  found_[node] = true;
}

NodeId Search::add(const Stepper::Arrival& arrival, const Cells& cells, bool is_excused) {
  using Kind = Stepper::Arrival::Kind;
  key_.clear();
  if (arrival.kind == Kind::situation) {
    for (const std::uint32_t cell : cells) put_number(key_, cell);
  } else {
    key_ = {'\0', arrival.kind == Kind::end_at_goal ? 'y' : 'n'};
  }
  if (is_excused) key_ += 'x';
  const auto [node, is_new] = situations_.add(key_);
  if (is_new) {
    reaches_goal_.push_back(arrival.kind == Kind::end_at_goal);
    is_excused_.push_back(is_excused);
  }
  return node;
}

/// A lock is certain even past a limit, if all that can follow it has been searched.
void Search::look_for_locks() {
  for (NodeId node = graph_.closed(); node < situations_.size(); ++node) {
    if (situations_[node].front() != '\0') reaches_goal_[node] = true;
  }
  graph_.mark_sources(reaches_goal_);
  found_.assign(situations_.size(), false);
  bool has_asked = false;
  for (NodeId node = 1; node < situations_.size(); ++node) {
    if (is_excused_[node]) continue;
    has_asked = true;
    found_[node] = !reaches_goal_[node];
    if (found_[node]) proof_.verdict = Proof::Verdict::soft_lock;
  }
  if (!has_asked) {
    proof_.verdict = Proof::Verdict::undecided;
    proof_.detail = "the start enters a state of --unless, so nothing is left to ask";
    has_met_limit_ = false;
  }
}

std::vector<Turn> Search::way_to_finding() const {
  const auto cost = [this](TurnId id) {
    const Turn& turn = stepper_.turn(id);
    const auto needs_a_line = [](const Answer& each) {
      return !each.name.empty() && each.value != 0;
    };
    const auto lines =
        static_cast<std::uint32_t>(std::ranges::count_if(turn.answers, needs_a_line));
    const Step& step = stepper_.step_of(turn.move);
    return Graph::Cost{
        lines + 1, lines == 0 && step.kind == Step::Kind::wait && step.length > Duration::zero()};
  };
  std::vector<Turn> turns;
  if (!found_[0]) {
    for (const Graph::Edge& edge : graph_.cheapest_path(found_, cost)) {
      turns.push_back(stepper_.turn(edge.label));
    }
  }
  if (last_turn_) turns.push_back(stepper_.turn(*last_turn_));
  return turns;
}

}  // namespace sceneflow::detail::proving
