#include "diagram/captions.hpp"

#include "core/duration_text.hpp"
#include "core/text.hpp"

namespace sceneflow::detail {
namespace {

std::string name_or(const Callback& callback, const char* kind) {
  return callback.name.empty() ? kind : callback.name;
}

std::string words_for(const EventSpec& event) { return event.name; }

std::string words_for(const CommandSpec& command) {
  if (!command.flow_file.empty()) return command.flow_file;
  return command.name.empty() ? "command" : command.name;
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

std::vector<std::string> captions_of(const State& state) {
  std::vector<std::string> lines{state.command ? "run " + words_for(*state.command) : "",
                                 listed("with ", state.with),
                                 listed("enter / ", state.on_enter),
                                 listed("exit / ", state.on_exit),
                                 listed("suspend / ", state.on_suspend),
                                 listed("resume / ", state.on_resume),
                                 listed("defer ", state.defers)};
  std::erase(lines, "");
  return lines;
}

std::vector<std::string> phrases_of(const Transition& transition, const Target* target) {
  const bool is_guarded = transition.trigger != Trigger::when && !transition.guards.empty();
  std::vector<std::string> phrases{
      trigger_phrase(transition), is_guarded ? listed("[", transition.guards, " and ") + ']' : "",
      listed("/ ", transition.actions), transition.via ? "via " + words_for(*transition.via) : "",
      move_phrase(transition, target)};
  std::erase(phrases, "");
  return phrases;
}

}  // namespace sceneflow::detail
