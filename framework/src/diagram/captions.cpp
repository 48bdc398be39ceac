#include "diagram/captions.hpp"

#include <tuple>

#include "core/args_node.hpp"
#include "core/duration_text.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"

namespace sceneflow::detail {
namespace {

std::string name_or(const Callback& callback, const char* kind) {
  return callback.name.empty() ? kind : callback.name;
}

std::string words_for(const EventSpec& event) { return event.name; }

/// A key or value of `args`. It has quotes where it could be taken for more than one.
std::string args_text(std::string_view text) {
  const std::string shown = shortened(text);
  const bool is_plain =
      !shown.empty() && trimmed(shown) == shown && shown.find_first_of(",:[]{}") == shown.npos;
  return is_plain ? shown : '"' + shown + '"';
}

/// Appends `value` as YAML would have it on one line, with a new phrase after each comma. After
/// `items_left` items, dots stand for the rest.
void append_args(Phrases& phrases, const Args& value, std::size_t& items_left) {
  if (!value.is_map() && !value.is_list()) {
    phrases.back() += value.is_text() ? args_text(node_of(value).text) : "~";
    return;
  }
  phrases.back() += value.is_map() ? '{' : '[';
  const std::vector<Args>& items = node_of(value).items;
  for (const Args& item : items) {
    if (&item != &items.front()) {
      phrases.back() += ',';
      phrases.emplace_back();
    }
    if (items_left == 0) {
      phrases.back() += "...";
      break;
    }
    --items_left;
    if (value.is_map()) phrases.back() += args_text(item.key()) + ": ";
    append_args(phrases, item, items_left);
  }
  phrases.back() += value.is_map() ? '}' : ']';
}

void append_command(Phrases& phrases, const CommandSpec& command, bool shows_args) {
  const std::string& name = command.flow_file.empty() ? command.name : command.flow_file;
  phrases.back() += name.empty() ? "command" : name;
  const auto* from_cpp = command.arguments.get<std::tuple<Args>>();
  const Args& args = from_cpp != nullptr ? std::get<0>(*from_cpp) : command.args;
  if (!shows_args || args.empty()) return;
  phrases.emplace_back();
  std::size_t items_left = 24;
  append_args(phrases, args, items_left);
}

std::string words_for(const Guard& guard) {
  if (guard.kind == Guard::Kind::constant) return guard.negated ? "false" : "true";
  const bool calls = guard.kind == Guard::Kind::call;
  return (guard.negated ? "not " : "") +
         (calls ? name_or(guard.callback, "guard") : "in " + guard.state.name);
}

std::string words_for(const Action& action) {
  switch (action.kind) {
    case Action::Kind::call:
      return name_or(action.callback, "action");
    case Action::Kind::raise:
      return "raise " + action.text;
    case Action::Kind::send:
      return "send " + action.text +
             (action.delay > Duration::zero() ? " in " + format_duration(action.delay) : "");
    case Action::Kind::cancel:
      return "cancel " + action.id;
    case Action::Kind::log:
      return "log";
    case Action::Kind::set:
      return "set " + action.variable.name;
    case Action::Kind::send_up:
      return "send up " + action.text;
    case Action::Kind::choose:
      break;
  }
  return "if ...";
}

/// `prefix` and the items, or nothing if there are none.
template <class Items>
std::string listed(std::string_view prefix, const Items& items, std::string_view separator = ", ") {
  const auto spell = [](const auto& item) { return words_for(item); };
  return items.empty() ? "" : std::string{prefix} + join_text(items, separator, spell);
}

std::string trigger_phrase(const Transition& transition) {
  switch (transition.trigger) {
    case Trigger::event:
      return listed("", transition.events);
    case Trigger::success:
      return "success";
    case Trigger::fault:
      return "fault";
    case Trigger::outcome:
      return "then";
    case Trigger::after:
      return "after " + format_duration(transition.delay);
    case Trigger::when:
      return listed("when ", transition.guards, " and ");
    case Trigger::always:
      break;
  }
  return "at once";
}

std::string move_phrase(const Transition& transition, const Target* target) {
  switch (transition.move) {
    case Move::push:
      return "(push)";
    case Move::pop:
      return "(pop)";
    case Move::replace:
      return "(replace)";
    case Move::back:
      return "(back)";
    case Move::best:
      return target != nullptr ? "(best " + name_or(target->score, "score") + ')' : "(best)";
    case Move::random:
      return target != nullptr ? "(weight " + Args{target->weight}.as<std::string>() + ')'
                               : "(random)";
    default:
      return transition.move == Move::stay && transition.actions.empty() ? "(stay)" : "";
  }
}

}  // namespace

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string_view rest = text;
  for (std::size_t i = 0; i < longest && !rest.empty(); ++i) take_character(rest);
  text.remove_suffix(rest.size());
  return std::string{text} + (rest.empty() ? "" : "...");
}

std::vector<Phrases> captions_of(const State& state) {
  std::vector<Phrases> captions;
  if (state.command) append_command(captions.emplace_back(1, "run "), *state.command, true);
  if (!state.with.empty()) captions.emplace_back(1, "with ");
  for (const CommandSpec& command : state.with) {
    if (&command != &state.with.front()) captions.back().back() += ", ";
    append_command(captions.back(), command, true);
  }
  for (const std::string& caption :
       {listed("enter / ", state.on_enter), listed("exit / ", state.on_exit),
        listed("suspend / ", state.on_suspend), listed("resume / ", state.on_resume),
        listed("defer ", state.defers)}) {
    if (!caption.empty()) captions.emplace_back(1, caption);
  }
  return captions;
}

Phrases phrases_of(const Transition& transition, const Target* target, bool shows_args) {
  const bool is_guarded = transition.trigger != Trigger::when && !transition.guards.empty();
  Phrases phrases{trigger_phrase(transition),
                  is_guarded ? listed("[", transition.guards, " and ") + ']' : "",
                  listed("/ ", transition.actions)};
  if (transition.via) {
    phrases.emplace_back("via ");
    append_command(phrases, *transition.via, shows_args);
  }
  phrases.push_back(move_phrase(transition, target));
  std::erase(phrases, "");
  return phrases;
}

}  // namespace sceneflow::detail
