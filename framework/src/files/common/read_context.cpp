#include "files/common/read_context.hpp"

#include "core/args_node.hpp"
#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "files/common/vocabulary.hpp"
#include "quest/commands.hpp"

namespace sceneflow::detail {

void refuse_second_binding(std::string_view what, std::string_view name) {
  refuse("the registry already has the " + std::string{what} + ' ' + in_quotes(name));
}

StateId ReadContext::add_state(StateId parent, Token name) {
  budgets.states.spend(name.place);
  std::size_t depth = 1;
  for (StateId up = parent; up != root_state; up = model.states[up].parent) ++depth;
  if (depth > deepest_state) {
    throw Unreadable{name.place, in_quotes(name.name) + " is past the state nesting limit of " +
                                     std::to_string(deepest_state) + " levels"};
  }
  State& state = model.states.emplace_back();
  state.name = std::move(name.name);
  state.place = std::move(name.place);
  state.parent = parent;
  return static_cast<StateId>(model.states.size() - 1);
}

Transition ReadContext::transition(Trigger trigger, const Place& place) {
  budgets.parts.spend(place);
  Transition made;
  made.trigger = trigger;
  made.move = Move::stay;
  made.place = place;
  return made;
}

Target ReadContext::target(Token state) {
  budgets.parts.spend(state.place);
  return {{std::move(state.name), std::move(state.place)}, {}};
}

EventSpec ReadContext::event(const Token& descriptor) {
  budgets.parts.spend(descriptor.place);
  std::string_view name = descriptor.name;
  while (name.ends_with(".*") || name.ends_with('.')) name = name.substr(0, name.rfind('.'));
  if (descriptor.name == ".*") name = "*";
  const auto typed = bindings_.events.find(descriptor.name);
  return {std::string{name}, typed != bindings_.events.end() ? typed->second : nullptr};
}

Guard ReadContext::guard(const Token& name, std::optional<Args> args) {
  return {Guard::Kind::call, false, callback(bindings_.guards, "guard", name), {}, std::move(args)};
}

Guard ReadContext::condition(const Token& text) {
  return {Guard::Kind::expression, false, {}, {}, {}, expression(text)};
}

Guard ReadContext::in_state(Token state) {
  return {Guard::Kind::in_state, false, {}, target(std::move(state)).state};
}

Guard ReadContext::constant(bool value, const Place& place) {
  budgets.parts.spend(place);
  return {Guard::Kind::constant, !value, {}, {}};
}

Action ReadContext::action(const Token& name, std::optional<Args> args) {
  Action made;
  made.args = std::move(args);
  made.callback = callback(bindings_.actions, "action", name);
  made.place = name.place;
  return made;
}

Action ReadContext::action(Action::Kind kind, const Place& place) {
  budgets.parts.spend(place);
  Action made;
  made.kind = kind;
  made.place = place;
  return made;
}

Action ReadContext::assignment(Token variable, const Token& value) {
  Action made;
  made.kind = Action::Kind::set;
  made.place = variable.place;
  made.variable = VariableReference{std::move(variable.name), std::move(variable.place)};
  made.expression = expression(value);
  return made;
}

Action ReadContext::send(Action::Kind kind, const Token& event, std::optional<Args> payload) {
  Action made = action(kind, event.place);
  made.text = label("event", event);
  made.args = std::move(payload);
  return made;
}

Expression ReadContext::expression(const Token& text) {
  budgets.parts.spend(text.place);
  return {text.name, text.place, dialect};
}

Callback ReadContext::score(const Token& name) { return callback(bindings_.scores, "score", name); }

CommandSpec ReadContext::command(const Token& name, const Args& args, Role role) {
  const CommandMaker* stand_in = nullptr;
  if (const auto* all = bindings_.stand_ins) {
    stand_in = role == Role::brief ? &all->via : &all->command;
  }
  const CommandMaker* maker = look_up(bindings_.commands, "command", name, stand_in);
  if (maker == nullptr) return {};
  if (!maker->takes_args && !args.empty()) {
    findings.error(node_of(args).place,
                   "the command " + in_quotes(name.name) +
                       " takes no args; to get them, it needs a const sceneflow::Args& parameter");
  }
  // Even without args it gets a place, for the message about one that is missing.
  const Args given = args.empty() ? make_args({ArgsNode::Kind::map, {}, {}, name.place}) : args;
  const auto make = [maker = maker->make, name = name.name](const Args& with) {
    CommandSpec spec = maker(with);
    spec.name = name;
    spec.args = with;
    return spec;
  };
  return model.expands_args ? with_variables(make(given), make) : make(given);
}

CommandSpec ReadContext::included_flow(const Token& file, const Args& args) {
  budgets.parts.spend(file.place);
  const SharedDefinition flow = is_printable("file", file) ? include_(file, findings) : nullptr;
  if (!flow) return {};
  CommandSpec spec = bindings_.run_flow(flow);
  spec.flow_file = file.name;
  return args.empty() ? spec : with_first_values(std::move(spec), args);
}

Duration ReadContext::duration(const Token& text) {
  if (const auto parsed = parse_duration(text.name)) return *parsed;
  if (variable_names_.contains(text.name)) {
    findings.error(text.place, "for the variable's value, write $" + text.name);
    return {};
  }
  const bool is_number = parse_number(text.name) && parse_duration(text.name + 's');
  findings.error(
      text.place,
      is_number ? "a duration needs a unit: write " + text.name + "s or " + text.name + "ms"
                : in_quotes(text.name) + " is not a duration such as 250ms, 1.5s, 2 min or 1h");
  return {};
}

double ReadContext::weight(const Token& text) {
  const std::optional<double> number = parse_number(text.name);
  if (!number) {
    findings.error(text.place,
                   "a weight is a number such as 3 or 0.5, not " + in_quotes(text.name));
  }
  return number.value_or(1);
}

std::optional<VariableReference> ReadContext::delay_variable(const Token& text) {
  if (!text.name.starts_with('$')) return std::nullopt;
  need_version_2(text.place, "a variable");
  return VariableReference{text.name.substr(1), text.place};
}

std::string ReadContext::label(std::string_view what, const std::optional<Token>& text) {
  return text && is_printable(what, *text) ? text->name : std::string{};
}

Line ReadContext::line(const Place& place, std::size_t depth) {
  budgets.parts.spend(place);
  if (depth > deepest_line) {
    throw Unreadable{place, "this line is past a script's nesting limit of " +
                                std::to_string(deepest_line) + " levels"};
  }
  Line made;
  made.place = place;
  return made;
}

void ReadContext::check_line(const Line& line) {
  if (has_lines(line.kind) && line.lines.empty()) {
    findings.error(line.place, "this needs at least one line inside it");
  } else if (line.kind == Line::Kind::act && line.actions.empty()) {
    findings.warn(line.place, "this line does nothing");
  }
}

Variable& ReadContext::add_variable(Token name) {
  if (model.variables.size() == most_variables) {
    throw Unreadable{name.place, "the flow is past the limit of 10,000 variables"};
  }
  budgets.parts.spend(name.place);
  variable_names_.insert(name.name);
  model.expands_args = true;
  return model.variables.emplace_back(Variable{std::move(name.name), std::move(name.place)});
}

void ReadContext::set_version(const Token& version) {
  const std::optional<double> number = parse_number(version.name);
  if (number != 1.0 && number != 2.0) {
    throw Unreadable{version.place,
                     "this release reads versions 1 and 2 of the format, and the file has " +
                         in_quotes(version.name)};
  }
  is_version_2_ = model.expands_args = number == 2.0;
}

void ReadContext::need_version_2(const Place& place, const std::string& what) {
  if (std::exchange(is_version_2_, true)) return;
  findings.error(
      place, what + " is part of version 2 of the format; write " + std::string{version_2_mark});
}

bool ReadContext::is_printable(std::string_view what, const Token& name) {
  if (!name.name.empty() && printable(name.name) == name.name) return true;
  findings.error(name.place,
                 "the " + std::string{what} + " needs a name of printable text on one line");
  return false;
}

template <class T>
const T* ReadContext::look_up(const Bindings::ByName<T>& bound, std::string_view what,
                              const Token& name, const T* stand_in) {
  budgets.parts.spend(name.place);
  if (!is_printable(what, name)) return nullptr;
  if (const auto found = bound.find(name.name); found != bound.end()) return &found->second;
  if (stand_in != nullptr) return stand_in;

  std::vector<std::string_view> known;
  if (!findings.is_full()) {
    for (const auto& entry : bound) known.push_back(entry.first);
  }
  std::string advice = suggestion(name.name, known);
  const bool may_be_expression = (what == "guard" || what == "score") && !is_only_words(name.name);
  if (advice.empty() && may_be_expression && !is_version_2_ && dialect == Dialect::yaml) {
    advice = "; for an expression, write " + std::string{version_2_mark};
  }
  findings.error(name.place,
                 "the registry has no " + std::string{what} + ' ' + in_quotes(name.name) + advice);
  return nullptr;
}

Callback ReadContext::callback(const Bindings::ByName<Callback>& bound, std::string_view what,
                               const Token& name) {
  const Bindings::StandIns* stand_ins = bindings_.stand_ins;
  const Callback* found = look_up(bound, what, name, stand_ins ? &stand_ins->callback : nullptr);
  Callback made = found != nullptr ? *found : Callback{};
  made.name = name.name;
  return made;
}

}  // namespace sceneflow::detail
