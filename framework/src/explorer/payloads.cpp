#include "explorer/payloads.hpp"

#include <algorithm>
#include <limits>

#include "flow/walk.hpp"
#include "script/payload_text.hpp"

namespace sceneflow::detail::exploring {
namespace {

using namespace std::chrono_literals;

std::vector<EventPattern> patterns_of(std::span<const EventSpec> events) {
  std::vector<EventPattern> patterns;
  for (const EventSpec& event : events) patterns.push_back(event.pattern());
  return patterns;
}

/// The value next to it, above or below.
Value beside(Value value, int side) {
  if (value.type == ValueType::number) return Value::of_number(value.number + side * 0.001);
  const std::int64_t step = value.type == ValueType::duration ? Duration{1ms}.count() : 1;
  constexpr std::int64_t far_out = std::numeric_limits<std::int64_t>::max() / 2;
  if (value.whole > -far_out && value.whole < far_out) value.whole += side * step;
  return value;
}

void add_new(std::vector<Value>& values, const Value& value) {
  if (values.size() <= Payloads::most && std::ranges::count(values, value) == 0) {
    values.push_back(value);
  }
}

/// One that differs from them all.
Value other_than(const std::vector<Value>& values, ValueType type) {
  Value other = *parse_value(type == ValueType::text       ? "other"
                             : type == ValueType::duration ? "1s"
                                                           : "1",
                             type);
  while (std::ranges::count(values, other) > 0) {
    if (type == ValueType::text) {
      other.text += '_';
    } else {
      other = beside(other, 1);
    }
  }
  return other;
}

/// The texts to try for each key of a payload.
using TextsByKey = std::map<std::string, std::vector<std::string>>;

/// Adds all combinations of the keys' texts, counted like the digits of a number.
void add_combinations(const TextsByKey& texts, std::vector<std::optional<std::string>>& payloads) {
  for (std::size_t combination = 0; payloads.size() <= Payloads::most; ++combination) {
    std::vector<PayloadEntry> entries;
    std::size_t rest = combination;
    for (const auto& [key, choices] : texts) {
      entries.emplace_back(key, choices[rest % choices.size()]);
      rest /= choices.size();
    }
    if (rest > 0) return;
    payloads.emplace_back(print_payload_entries(entries));
  }
}

}  // namespace

Payloads::Payloads(std::span<const Definition* const> flows) {
  const Visitors visitor{[this](const Transition& transition) {
                           const std::vector<EventPattern> events = patterns_of(transition.events);
                           add(transition.guards, events);
                           add(transition.actions, events);
                           for (const Target& target : transition.targets) {
                             if (target.expression) add(*target.expression, events, false);
                           }
                         },
                         [this](const Line& line) {
                           add(line.guards, {});
                           add(line.actions, {line.event.pattern()});
                         }};
  for (const Definition* flow : flows) {
    detail::Walk{visitor}.model(flow->model);
    for (const State& state : flow->model.states) {
      for (const auto* actions : action_lists(state)) add(*actions, {{"*"}});
    }
  }
}

void Payloads::add(std::span<const Guard> guards, const std::vector<EventPattern>& events) {
  for (const Guard& guard : guards) {
    if (guard.expression) add(*guard.expression, events, false);
  }
}

void Payloads::add(std::span<const Action> actions, const std::vector<EventPattern>& events) {
  for (const Action& action : actions) {
    if (action.expression && action.kind != Action::Kind::log) {
      add(*action.expression, events, true);
    }
    for (const Parameter& parameter : action.parameters) add(parameter.value, events, true);
    for (const Action::Branch& branch : action.branches) {
      add(branch.guards, events);
      add(branch.actions, events);
    }
  }
}

void Payloads::add(const Expression& expression, std::vector<EventPattern> events, bool is_action) {
  const std::vector<Operation>& operations = expression.term->operations;
  const bool reads = std::ranges::any_of(operations, reads_payload, &Operation::op);
  if (reads) readers_.push_back({expression.term.get(), std::move(events), is_action});
  for (const Operation& each : operations) {
    if (each.op == Operator::literal && !is_action) literals_.push_back(&each.value);
    if (reads && !is_action && reads_variable(each.op)) variables_.insert(each.value.text);
  }
}

std::vector<Value> Payloads::candidates(const Reader& reader, ValueType type,
                                        const SeenValues& seen) const {
  if (type == ValueType::boolean) return {Value::of_boolean(false), Value::of_boolean(true)};
  const auto orders = [](Operator op) { return is_comparison(op) && !is_equality(op); };
  const bool needs_neighbours =
      type != ValueType::text &&
      (reader.is_action || std::ranges::any_of(reader.term->operations, orders, &Operation::op));
  std::vector<Value> values;
  const auto offer = [&](const Value& value) {
    if (!can_take(type, value.type)) return;
    add_new(values, converted(value, type));
    if (!needs_neighbours) return;
    for (const int side : {-1, 1}) add_new(values, beside(converted(value, type), side));
  };
  if (reader.is_action) {
    for (const Value* literal : literals_) offer(*literal);
    return values;
  }
  for (const Operation& each : reader.term->operations) {
    if (each.op == Operator::literal) offer(each.value);
    if (each.op == Operator::negate && each.left->op == Operator::literal) {
      offer({each.type, -each.left->value.whole, 0 - each.left->value.number, {}});
    }
    const auto had = reads_variable(each.op) ? seen.find(each.value.text) : seen.end();
    if (had != seen.end()) std::ranges::for_each(had->second, offer);
  }
  return values;
}

std::vector<std::optional<std::string>> Payloads::of(const std::string& event,
                                                     const SeenValues& seen) const {
  // By key and type. The key is empty where the whole payload is read.
  std::map<std::pair<std::string, ValueType>, std::vector<Value>> values;
  bool may_be_bare = true;
  for (const Reader& reader : readers_) {
    const auto matches = [sent = Event{event}](const EventPattern& each) {
      return each.matches(sent);
    };
    if (std::ranges::none_of(reader.events, matches)) continue;
    may_be_bare = may_be_bare && !reader.is_action;
    for (const Operation& each : reader.term->operations) {
      if (!reads_payload(each.op)) continue;
      std::vector<Value>& known = values[{each.value.text, each.type}];
      for (const Value& value : candidates(reader, each.type, seen)) add_new(known, value);
    }
  }
  TextsByKey texts;
  for (auto& [read, known] : values) {
    // A variable that has taken the other text needs one more, and from then on those two take
    // turns.
    const bool has_others = std::ranges::count(known, "other_", &Value::text) > 0;
    if (read.second != ValueType::boolean && !has_others) {
      known.push_back(other_than(known, read.second));
    }
    for (const Value& value : known) texts[read.first].push_back(text_of(value));
  }

  std::vector<std::optional<std::string>> payloads;
  if (may_be_bare) payloads.emplace_back();
  if (const auto plain = texts.extract("")) {
    payloads.insert(payloads.end(), plain.mapped().begin(), plain.mapped().end());
  }
  if (!texts.empty()) add_combinations(texts, payloads);
  return payloads;
}

}  // namespace sceneflow::detail::exploring
