#include "diagram/captions.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/args_node.hpp"
#include "core/duration_text.hpp"
#include "core/text.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::size_t most_lines = 24;  // of a script

std::string words_for(const EventSpec& event) { return event.name; }

std::string words_for(const std::vector<Guard>& guards) {
  return join_text(guards, " and ", [&](const Guard& guard) {
    const std::string words = words_for(guard);
    const bool has_or = words.find(" or ") != words.npos || words.find("||") != words.npos;
    return guard.expression && has_or && guards.size() > 1 ? '(' + words + ')' : words;
  });
}

/// The event that an action raises or sends, with its payload.
std::string event_words(const Action& action) {
  if (action.expression) return action.text + ' ' + words_for(*action.expression);
  if (action.parameters.empty()) return with_args(action.text, action.args);
  const auto spell = [](const Parameter& each) { return each.name + ": " + words_for(each.value); };
  return action.text + " {" + shortened(join_text(action.parameters, ", ", spell)) + '}';
}

std::string words_for(const Action& action) {
  switch (action.kind) {
    case Action::Kind::call:
      return with_args(name_or(action.callback, "action"), action.args);
    case Action::Kind::raise:
      return "raise " + event_words(action);
    case Action::Kind::send:
      return "send " + event_words(action) +
             (action.delay > Duration::zero() ? " in " + format_duration(action.delay) : "");
    case Action::Kind::cancel:
      return "cancel " + action.id;
    case Action::Kind::log:
      return "log";
    case Action::Kind::set:
      return action.variable->name + " = " +
             (action.expression ? words_for(*action.expression) : "");
    case Action::Kind::send_up:
      return "send up " + event_words(action);
    case Action::Kind::choose:
      break;
  }
  return "if ...";
}

/// `prefix` and the items, or nothing if there are none.
template <class Items>
std::string listed(std::string_view prefix, const Items& items) {
  const auto spell = [](const auto& item) { return words_for(item); };
  return items.empty() ? "" : std::string{prefix} + join_text(items, ", ", spell);
}

/// The text as one phrase or, if it is long, with a new one after each comma and before each
/// `and` and `or`.
void append_breakable(Phrases& phrases, std::string_view text) {
  constexpr std::size_t longest_unbroken = 32;
  constexpr std::array<std::string_view, 4> operators{" and ", " or ", " && ", " || "};
  std::size_t start = 0;
  for (std::size_t i = 1; i < text.size() && text.size() > longest_unbroken; ++i) {
    const auto is_here = [&](std::string_view word) { return text.substr(i).starts_with(word); };
    if (text[i] != ' ' || (text[i - 1] != ',' && std::ranges::none_of(operators, is_here))) {
      continue;
    }
    phrases.emplace_back(text.substr(start, i - start));
    start = i + 1;
  }
  if (start < text.size()) phrases.emplace_back(text.substr(start));
}

std::string command_name(const CommandSpec& command) {
  const std::string& name = command.flow_file.empty() ? command.name : command.flow_file;
  return name.empty() ? "command" : name;
}

std::string words_for(const Line& line, std::size_t& lines_left);

/// After `lines_left` lines, dots stand for the rest.
std::vector<std::string> words_for(const std::vector<Line>& lines, std::size_t& lines_left) {
  std::vector<std::string> all;
  for (const Line& line : lines) {
    if (lines_left == 0) {
      all.emplace_back("...");
      break;
    }
    all.push_back(words_for(line, --lines_left));
  }
  return all;
}

std::string work_words(const Line& line, std::size_t& lines_left) {
  const auto inner = [&](std::string_view separator) {
    return '(' + join_text(words_for(line.lines, lines_left), separator) + ')';
  };
  switch (line.kind) {
    case Line::Kind::run:
      return line.command ? with_args("run " + command_name(*line.command), line.command->args)
                          : "";
    case Line::Kind::wait:
      return "wait " + delay_text(line);
    case Line::Kind::wait_for:
      return "wait for " + line.event.name;
    case Line::Kind::skipped:
      return "skipped";
    case Line::Kind::any:
      return "any " + inner(", ");
    case Line::Kind::all:
      return "all " + inner(", ");
    case Line::Kind::sequence:
      return inner(", then ");
    case Line::Kind::fail:
      return "fail: " + shortened(line.reason);
    case Line::Kind::act:
      break;
  }
  return {};
}

std::string words_for(const Line& line, std::size_t& lines_left) {
  Phrases parts{line.guards.empty() ? "" : '[' + words_for(line.guards) + ']',
                work_words(line, lines_left)};
  std::erase(parts, "");
  if (!line.actions.empty()) parts.push_back(listed(parts.empty() ? "" : "/ ", line.actions));
  return join_text(parts, " ");
}

void append_command(Phrases& phrases, const CommandSpec& command, bool shows_args) {
  phrases.back() += command_name(command);
  if (!shows_args) return;
  if (command.script) {
    std::size_t lines_left = most_lines;
    append_breakable(
        phrases, '(' + join_text(words_for(command.script->lines, lines_left), ", then ") + ')');
  }
  const auto* from_cpp = command.arguments.get<std::tuple<Args>>();
  const Args& args = from_cpp != nullptr ? std::get<0>(*from_cpp) : command.args;
  if (args.empty()) return;
  phrases.emplace_back();
  append_args(phrases, args);
}

/// A state's own script has a caption for each line.
void add_own_command(std::vector<Phrases>& captions, const CommandSpec& command) {
  if (!command.script) {
    append_command(captions.emplace_back(1, "run "), command, true);
    return;
  }
  std::size_t lines_left = most_lines;
  int number = 0;
  for (const std::string& line : words_for(command.script->lines, lines_left)) {
    append_breakable(captions.emplace_back(), std::to_string(++number) + ". " + line);
  }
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
      return "after " + delay_text(transition);
    case Trigger::when:
      return "when " + words_for(transition.guards);
    case Trigger::always:
      break;
  }
  return "at once";
}

std::string move_phrase(const Transition& transition, const Target* target) {
  switch (transition.move) {
    case Move::push:
      return transition.keep_running ? "(push, keep running)" : "(push)";
    case Move::pop_to:
      return "(pop to)";
    case Move::skip:
      return "(skip)";
    case Move::pop:
      return "(pop)";
    case Move::replace:
      return "(replace)";
    case Move::back:
      return "(back)";
    case Move::best:
      if (target == nullptr) return "(best)";
      return "(best " +
             (target->expression ? words_for(*target->expression)
                                 : name_or(target->score, "score")) +
             ')';
    case Move::random:
      return target != nullptr ? "(weight " + Args{target->weight}.as<std::string>() + ')'
                               : "(random)";
    default:
      return transition.move == Move::stay && transition.actions.empty() ? "(stay)" : "";
  }
}

}  // namespace

std::vector<Phrases> captions_of(const State& state) {
  std::vector<Phrases> captions;
  if (state.command) add_own_command(captions, *state.command);
  if (!state.with.empty()) captions.emplace_back(1, "with ");
  for (const CommandSpec& command : state.with) {
    if (&command != &state.with.front()) captions.back().back() += ", ";
    append_command(captions.back(), command, true);
  }
  if (state.exit_via) append_command(captions.emplace_back(1, "exit via "), *state.exit_via, true);
  if (state.rebuild) captions.emplace_back(1, "rebuild");
  for (const std::string& caption :
       {listed("enter / ", state.on_enter), listed("exit / ", state.on_exit),
        listed("suspend / ", state.on_suspend), listed("resume / ", state.on_resume),
        listed("defer ", state.defers)}) {
    if (!caption.empty()) append_breakable(captions.emplace_back(), caption);
  }
  return captions;
}

Phrases caption_of(const std::vector<Variable>& variables) {
  Phrases phrases;
  for (const Variable& variable : variables) {
    if (!phrases.empty()) phrases.back() += ',';
    if (phrases.size() == most_items) {
      phrases.emplace_back("...");
      break;
    }
    phrases.push_back((phrases.empty() ? "vars " : "") + variable.name);
    if (variable.first.type == ValueType::none) continue;
    const Dialect dialect = variable.initializer ? variable.initializer->dialect : Dialect::yaml;
    phrases.back() += " = " + shortened(literal_of(variable.first, dialect));
  }
  return phrases;
}

Phrases phrases_of(const Transition& transition, const Target* target, bool shows_args) {
  const bool is_guarded = transition.trigger != Trigger::when && !transition.guards.empty();
  Phrases phrases;
  append_breakable(phrases, trigger_phrase(transition));
  if (is_guarded) append_breakable(phrases, '[' + words_for(transition.guards) + ']');
  append_breakable(phrases, listed("/ ", transition.actions));
  if (transition.via) {
    phrases.emplace_back("via ");
    append_command(phrases, *transition.via, shows_args);
  }
  if (transition.overlap) {
    phrases.emplace_back("overlap ");
    append_command(phrases, *transition.overlap, shows_args);
  }
  phrases.push_back(move_phrase(transition, target));
  std::erase(phrases, "");
  return phrases;
}

}  // namespace sceneflow::detail
