#include "files/common/check_events.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "expression/parser.hpp"
#include "expression/term.hpp"
#include "files/common/event_prefixes.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

// A suggestion reads every name, so a flow with very many gets only the first ones.
constexpr std::size_t most_names_compared = 500'000;

/// An `event.key`.
struct KeyUse {
  std::size_t count = 0;
  const Expression* first = nullptr;
  std::size_t offset = 0;
};

struct EventUses {
  const Action* first_send = nullptr;
  bool is_taken = false;
  std::set<std::string_view> sent_keys;
  std::map<std::string_view, KeyUse> read_keys;
};

class EventCheck {
 public:
  explicit EventCheck(const Definition& outermost) : flows_{&outermost}, known_flows_{&outermost} {
    for (std::size_t i = 0; i < flows_.size(); ++i) {  // the walk adds the inner ones
      is_inner_ = i > 0;
      is_version_2_ = flows_[i]->model.expands_args;
      for (const State& state : flows_[i]->model.states) {
        take(state.defers);
        events_at_hand_ = {};  // a state's own actions may have any event
        Walk{*this}.state(state);
      }
    }
  }

  Result<void> run() {
    std::vector<std::string_view> never_sent;
    for (const auto& [name, uses] : events_) {
      if (uses.first_send == nullptr) never_sent.push_back(name);
    }
    for (const auto& [name, uses] : events_) {
      if (uses.first_send != nullptr && !is_taken(name)) check_name(*uses.first_send, never_sent);
      for (const auto& [key, use] : uses.read_keys) check_key(name, uses, key, use);
    }
    return findings_.result();
  }

  void operator()(const Transition& transition) { take(transition.events); }
  void operator()(const Line& line) {
    take({&line.event, line.kind == Line::Kind::wait_for ? 1U : 0U});
  }
  void operator()(const Guard& guard, EventAtHand /*event*/) {
    if (guard.expression) read(*guard.expression);
  }
  void operator()(const CommandSpec& command) {
    const Definition* inner = command.flow.get();
    if (inner != nullptr && known_flows_.insert(inner).second) flows_.push_back(inner);
  }

  void operator()(const Action& action, EventAtHand /*event*/) {
    if (action.expression) read(*action.expression);
    const bool stays_inside =
        action.kind == Action::Kind::send || (action.kind == Action::Kind::send_up && is_inner_);
    if (!stays_inside || !is_version_2_) return;
    EventUses& uses = events_[action.text];
    if (uses.first_send == nullptr) uses.first_send = &action;
    for (const Parameter& parameter : action.parameters) uses.sent_keys.insert(parameter.name);
    if (!action.args || !action.args->is_map()) return;
    for (const Args& entry : node_of(*action.args).items) uses.sent_keys.insert(entry.key());
  }

 private:
  void take(std::span<const EventSpec> events) {
    events_at_hand_ = events;
    for (const EventSpec& event : events) events_[event.name].is_taken = true;
  }

  void read(const Expression& expression) {
    if (!is_version_2_ || events_at_hand_.size() != 1) return;
    for (const Operation& operation : expression.term->operations) {
      if (operation.op != Operator::payload_entry) continue;
      KeyUse& use = events_[events_at_hand_.front().name].read_keys[operation.value.text];
      if (use.count++ == 0) use = {1, &expression, operation.offset};
    }
  }

  /// By its own name, or by one that it begins with.
  [[nodiscard]] bool is_taken(std::string_view name) const {
    bool taken = events_.contains("*");
    for_each_event_prefix(name, [&](std::string_view prefix) {
      const auto found = events_.find(prefix);
      taken = taken || (found != events_.end() && found->second.is_taken);
    });
    return taken;
  }

  /// A command of the game may wait for the event, so only a near miss is worth a word.
  void check_name(const Action& send, std::span<const std::string_view> never_sent) {
    const std::string near = nearest(send.text, never_sent);
    if (near.empty()) return;
    findings_.warn(send.place, "no state or line takes the event " + in_quotes(send.text) + near);
  }

  /// Of the game's events only the flow's own uses are known, and the commoner spelling wins.
  void check_key(std::string_view event, const EventUses& uses, std::string_view key,
                 const KeyUse& use) {
    if (uses.sent_keys.contains(key) || compared_ > most_names_compared) return;
    std::vector<std::string_view> others{uses.sent_keys.begin(), uses.sent_keys.end()};
    compared_ += others.size() + uses.read_keys.size();
    const Place place = place_in(*use.first, use.offset);
    if (uses.first_send != nullptr) {
      return findings_.warn(place, "the flow sends " + in_quotes(event) + " without " +
                                       in_quotes(key) + suggestion(key, others));
    }
    const auto standing = [](const KeyUse& each) {
      return std::tuple{each.count, -each.first->place.line, -each.first->place.column};
    };
    for (const auto& [other, its_use] : uses.read_keys) {
      // Two keys in one expression are meant to differ.
      if (standing(its_use) > standing(use) && its_use.first != use.first) others.push_back(other);
    }
    if (const std::string near = nearest(key, others); !near.empty()) {
      findings_.warn(place, "elsewhere " + in_quotes(event) + " has no " + in_quotes(key) + near);
    }
  }

  /// Names that differ only in their numbers, such as `door1` and `door2`, are meant to.
  std::string nearest(std::string_view name, std::span<const std::string_view> known) {
    if (compared_ > most_names_compared) return {};
    compared_ += known.size();
    const auto stem = [](std::string_view each) {
      return each.substr(0, each.find_last_not_of("0123456789") + 1);
    };
    std::vector<std::string_view> others;
    std::ranges::copy_if(known, std::back_inserter(others),
                         [&](std::string_view each) { return stem(each) != stem(name); });
    return typo_suggestion(name, others);
  }

  std::vector<const Definition*> flows_;
  std::set<const Definition*> known_flows_;
  std::map<std::string_view, EventUses> events_;
  std::size_t compared_ = 0;
  Findings findings_;
  // Of the place that the walk has come to.
  std::span<const EventSpec> events_at_hand_;
  bool is_inner_ = false;
  bool is_version_2_ = false;
};

}  // namespace

Result<void> check_events(const Definition& outermost) { return EventCheck{outermost}.run(); }

}  // namespace sceneflow::detail
