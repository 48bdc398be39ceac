#include "prover/search.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "machine/inner_flows.hpp"
#include "machine/state_node.hpp"
#include "machine/variables.hpp"
#include "persist/restore.hpp"

namespace sceneflow::detail::proving {
namespace {

using Verdict = Proof::Verdict;

constexpr std::uint32_t no_label = ~std::uint32_t{0};
constexpr std::size_t most_trails = 1'000'000;
constexpr std::size_t most_held_events = 100;
constexpr std::size_t most_combinations = 65'536;  // of answers to one move
/// Lists grow by doubling, so the process may need half as much again.
constexpr std::size_t least_memory = std::size_t{600} << 20U;
constexpr std::size_t memory_per_situation = 300;

void for_each_save(const Save& save, FunctionRef<void(const Save&)> visit) {
  visit(save);
  for (const Save::State& state : save.states) {
    for_each_inner_save(state, [&](const Save& inner) { for_each_save(inner, visit); });
  }
}

/// Once a state's timers have all rung, its age no longer bears on the future.
void forget_spent_timers(Chart& outermost) {
  for_each_chart(outermost, [](Chart& chart) {
    for_each_activation(chart.root, [](Activation& state) {
      StateNode* node = state.compiled->rules(Topic::after).empty() ? nullptr : state.node;
      if (node == nullptr || node->wait() != Wait::nothing) return;
      node->resume_timers({}, node->longest_delay_passed(), node->variable_delays());
    });
  });
}

}  // namespace

Search::Search(const Flow<NoGame>& flow, const ProofSettings& settings, const Survey& survey,
               const Question& question, const std::vector<Step>& sends, Pace pace)
    : flow_(flow),
      settings_(settings),
      survey_(survey),
      question_(question),
      moves_(survey, sends, std::move(pace), settings.fail_anything),
      situations_(survey.goes_back) {}

Proof Search::run() {
  while (graph_.closed() < situations_.size() && proof_.verdict == Verdict::sound &&
         is_within_limits()) {
    expand(graph_.closed());
    graph_.close_node();
  }
  proof_.situations = situations_.size() - 1;
  if (proof_.verdict == Verdict::sound || has_met_limit_) look_for_locks();
  return proof_;
}

bool Search::is_within_limits() {
  if (graph_.closed() % 64 == 63 && settings_.progress) {
    settings_.progress(graph_.closed(), situations_.size());
  }
  const std::size_t allowed = std::max(least_memory / memory_per_situation, settings_.limit);
  if (situations_.size() - 1 > settings_.limit) {
    proof_.detail = "the limit of " + std::to_string(settings_.limit) + " situations was met";
  } else if ((situations_.memory() + graph_.memory() + other_memory_) / memory_per_situation >
             allowed) {
    proof_.detail = "the memory that the limit allows was used up";
  } else {
    return true;
  }
  proof_.verdict = Verdict::undecided;
  has_met_limit_ = true;
  return false;
}

Puppet& Search::load(NodeId node) {
  // The loop's clock only goes forward, and it must not run over.
  if (!puppet_ || puppet_->own_loop.now() > std::chrono::years{1}) {
    puppet_ = std::make_unique<Puppet>(flow_, survey_, question_.goal);
  }
  puppet_->load(node != 0 ? &situations_.save_of(node) : nullptr);
  return *puppet_;
}

void Search::expand(NodeId node) {
  const ControlId control = situations_.control_of(node);
  if (node != 0 && control == no_control) return;
  if (std::exchange(control_, control) == control && stand_ != Stand::elsewhere && node != 0 &&
      offer_at(control).only_the_table_listens && !survey_.has_late_variables) {
    const std::vector<SavedVariable>& saved = situations_.save_of(node).variables;
    std::ranges::transform(saved, values_.begin(), &SavedVariable::value);
    stand_ = Stand::other_values;
  } else {
    const std::span<const Value> values = variables_of(load(node).chart());
    values_.assign(values.begin(), values.end());
    stand_ = Stand::there;
  }
  if (node == 0) return try_move(node, 0, false);
  const Moves::Offer& offer = offer_at(control);
  for (const MoveId move : offer.moves) {
    if (proof_.verdict == Verdict::sound) try_move(node, move, offer.only_the_table_listens);
  }
}

const Moves::Offer& Search::offer_at(ControlId control) {
  offers_.resize(situations_.controls());
  if (offers_[control] == nullptr) {
    Moves::Offer offer =
        moves_.offered_by(inspect(puppet_->machine()), needs_frame(puppet_->own_loop));
    std::pair key{offer.moves, offer.only_the_table_listens};
    const auto [entry, is_new] = distinct_offers_.try_emplace(std::move(key), std::move(offer));
    if (is_new) other_memory_ += 200 + 2 * entry->second.moves.size() * sizeof(MoveId);
    offers_[control] = &entry->second;
  }
  return *offers_[control];
}

void Search::try_move(NodeId node, MoveId id, bool only_the_table_listens) {
  const GameMove* move = id != 0 ? &moves_[id] : nullptr;
  for (std::size_t combinations = 1;; ++combinations) {
    if (stand_ == Stand::elsewhere) {
      Choices::Forks forks = std::move(puppet_->choices.forks);
      load(node).choices.forks = std::move(forks);
    } else if (stand_ == Stand::other_values) {
      puppet_->chart().part<Variables>().values = values_;
    }
    stand_ = Stand::there;
    if (const Puppet::Effect effect = puppet_->play(move); effect != Puppet::Effect::nothing) {
      // A restore and a save cost ten times as much as most moves, and this needs neither.
      const bool keeps_control = effect == Puppet::Effect::variables && only_the_table_listens &&
                                 !survey_.has_late_variables;
      stand_ = keeps_control ? Stand::other_values : Stand::elsewhere;
      const auto reached = keeps_control ? situations_.add(situations_.control_of(node),
                                                           variables_of(puppet_->chart()))
                                         : follow_trail(node, id);
      if (reached) note_edge(node, id, reached->first, reached->second);
    }
    if (proof_.verdict != Verdict::sound || !puppet_->choices.try_next()) break;
    if (combinations == most_combinations) {
      give_up("one step asks so many of the game's guards and draws that they have over " +
              std::to_string(most_combinations) + " combinations");
      break;
    }
  }
  puppet_->choices.forks.clear();
}

/// Where the same move has taken the same transitions from the same control before, no save is
/// needed.
std::optional<std::pair<NodeId, bool>> Search::follow_trail(NodeId from, MoveId id) {
  const GameMove* move = id != 0 ? &moves_[id] : nullptr;
  if (!survey_.transitions_tell_all || !puppet_->chart().running() ||
      trails_.size() >= most_trails) {
    return add_situation(move);
  }
  std::string key;
  put_number(key, situations_.control_of(from));
  put_number(key, id);
  const std::uint32_t trail = trails_.add(key += puppet_->trail()).first;
  trail_ends_.resize(trails_.size(), no_control);
  if (trail_ends_[trail] != no_control) {
    return situations_.add(trail_ends_[trail], variables_of(puppet_->chart()));
  }
  const auto reached = add_situation(move);
  if (reached) trail_ends_[trail] = situations_.control_of(reached->first);
  return reached;
}

void Search::note_edge(NodeId from, MoveId move, NodeId to, bool is_new) {
  if (is_new) hopeful_.push_back(puppet_->is_at_goal());
  if (puppet_->has_met_goal()) hopeful_[from] = true;
  if (to != from) graph_.add_edge(to, label_of(move));
  const bool has_ended = !puppet_->chart().running();
  if (!is_new && !has_ended) return;  // ends share their nodes, so each is judged
  if (const Outcome* fault = puppet_->stray_fault()) {
    proof_ = {.verdict = Verdict::fault, .detail = fault->reason()};
  } else if (const Expression* invariant = question_.broken_in(puppet_->chart())) {
    proof_ = {.verdict = Verdict::broken, .detail = invariant->text};
  } else {
    return;
  }
  found_.resize(situations_.size());
  found_[from] = true;
  last_label_ = label_of(move);
}

std::optional<std::pair<NodeId, bool>> Search::add_situation(const GameMove* move) {
  if (!puppet_->chart().running()) return situations_.add_end(puppet_->is_at_goal());
  forget_spent_timers(puppet_->chart());
  const Result<Snapshot> snapshot = take_snapshot(puppet_->chart());
  if (const std::vector<Problem> lacks = findings_in(snapshot); !lacks.empty()) {
    give_up("a save cannot hold all of one situation: " + lacks.front().message);
    return std::nullopt;
  }
  // Nobody else has this snapshot.
  Save& save = const_cast<Save&>(save_of(snapshot.value()));
  std::size_t held = 0;
  std::size_t most_alike = 0;
  for_each_save(save, [&](const Save& each) {
    held += each.events.size();
    const auto is_alike = [&](const SavedEvent& event) {
      return move != nullptr && move->step.kind == Step::Kind::send &&
             event.name == move->step.name;
    };
    most_alike = std::max(most_alike,
                          static_cast<std::size_t>(std::ranges::count_if(each.events, is_alike)));
  });
  if (most_alike > most_held_alike) {
    has_left_out_deferrals_ = true;
  } else if (held > most_held_events) {
    give_up("the flow's own events pile up, to over " + std::to_string(most_held_events));
  } else {
    return situations_.add(save);
  }
  return std::nullopt;
}

void Search::give_up(std::string why) {
  proof_ = {.verdict = Verdict::undecided, .detail = std::move(why)};
}

std::uint32_t Search::label_of(MoveId move) {
  const std::span<const Answer> answers = puppet_->choices.answers();
  if (move >= plain_labels_.size()) plain_labels_.resize(move + 1, no_label);
  if (answers.empty() && plain_labels_[move] != no_label) return plain_labels_[move];
  std::string key;
  put_number(key, move);
  for (const Answer& answer : answers) {
    (key += answer.name) += '\0';
    put_number(key, std::bit_cast<std::uint64_t>(answer.value));
    put_number(key, std::bit_cast<std::uint64_t>(answer.end));
  }
  const auto [label, is_new] = label_keys_.add(key);
  if (is_new) {
    labels_.push_back({move, {answers.begin(), answers.end()}, puppet_->choices.forks});
    other_memory_ += 200 + 100 * answers.size();
  }
  if (answers.empty()) plain_labels_[move] = label;
  return label;
}

/// A lock is certain even past a limit, if all that can follow it has been searched.
void Search::look_for_locks() {
  std::fill(hopeful_.begin() + static_cast<std::ptrdiff_t>(graph_.closed()), hopeful_.end(), true);
  graph_.mark_sources(hopeful_);
  found_ = hopeful_;
  found_.flip();
  found_[0] = false;
  if (std::ranges::find(found_, true) == found_.end()) return;
  proof_.verdict = Verdict::soft_lock;
}

std::vector<Search::Turn> Search::way_to_finding() const {
  const auto cost = [this](std::uint32_t id) {
    const Label& label = labels_[id];
    const auto needs_a_line = [](const Answer& each) {
      return !each.name.empty() && each.value != 0;
    };
    const auto lines =
        static_cast<std::uint32_t>(std::ranges::count_if(label.answers, needs_a_line));
    const Step& step = moves_[label.move].step;
    return Graph::Cost{
        lines + 1, lines == 0 && step.kind == Step::Kind::wait && step.length > Duration::zero()};
  };
  std::vector<Graph::Edge> path;
  if (!found_[0]) path = graph_.cheapest_path(found_, cost);
  if (last_label_) path.push_back({0, *last_label_});
  std::vector<Turn> turns;
  NodeId from = 0;
  for (const Graph::Edge& edge : path) {
    const Label& label = labels_[edge.label];
    turns.push_back(
        {label.move != 0 ? &moves_[label.move] : nullptr, label.answers, label.forks, from});
    from = edge.target;
  }
  return turns;
}

Puppet& Search::play(const Turn& turn) {
  load(turn.from).choices.forks = turn.forks;
  puppet_->play(turn.move);
  puppet_->choices.forks.clear();
  return *puppet_;
}

std::map<std::string, std::size_t> Search::count_values(exploring::SeenValues* samples,
                                                        std::size_t most) {
  std::map<std::string, std::unordered_set<std::size_t>, std::less<>> hashes;
  const auto note = [&](const Save& save) {
    for (const auto& [name, value] : save.variables) {
      const std::size_t hash = std::hash<std::string>{}(value.text) ^
                               std::hash<double>{}(value.number) ^
                               std::hash<std::int64_t>{}(value.whole);
      std::unordered_set<std::size_t>& known = hashes[name];
      if (known.size() < most && known.insert(hash).second && samples != nullptr) {
        (*samples)[name].push_back(value);
      }
    }
  };
  for (NodeId node = 1; node < situations_.size(); ++node) {
    if (situations_.control_of(node) != no_control) for_each_save(situations_.save_of(node), note);
  }
  std::map<std::string, std::size_t> counts;
  for (const auto& [name, known] : hashes) counts.emplace(name, known.size());
  return counts;
}

}  // namespace sceneflow::detail::proving
