#include "inspector/transition_log.hpp"

#include "introspect/machine_view.hpp"
#include "introspect/trace_text.hpp"

namespace sceneflow::detail {
namespace {

std::string cut_to_limit(std::string_view text) {
  if (text.size() <= TransitionLog::longest_text) return std::string{text};
  std::size_t size = TransitionLog::longest_text;
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;  // not inside a UTF-8 character
  return std::string{text.substr(0, size)} + "...";
}

std::string outcome_text(const Outcome& outcome) {
  return outcome.ok() ? "success" : "fault: " + outcome.reason();
}

std::string cause_text(const Plan& plan, const Cause& cause) {
  std::string text = describe_cause(plan, cause);
  if (plan.rule != nullptr && plan.rule->graceful) {
    text += ", via " + plan.rule->transition->via->name;
  }
  if (plan.move == Move::push) text += ", push";
  if (pops(plan.move)) text += plan.move == Move::pop ? ", pop" : ", pop_to";
  return text + describe_modifiers(plan);
}

}  // namespace

void TransitionLog::on_command_started(const CommandNode& command) {
  if (!is_modal(command) || lies_in_spawned_flow(flow_of(command))) return;
  add(std::string{state_of(command).name} + " opens " + std::string{name_of(command)}, "modal",
      false);
}

void TransitionLog::before_transition(const Chart& flow, const Plan& plan, const Cause& cause) {
  const bool faulted = cause.outcome() != nullptr && !cause.outcome()->ok();
  // Frequent stays, or a crowd of spawned flows, would push all else out.
  if (!faulted && (plan.to == nullptr || lies_in_spawned_flow(flow))) return;
  const std::string to = plan.to != nullptr ? " -> " + std::string{plan.to->name} : " stays";
  add(std::string{plan.from->name} + to, cause_text(plan, cause), faulted);
}

void TransitionLog::on_finished(const Chart& flow) {
  if (&flow != &chart()) return;
  const Outcome* outcome = machine().outcome();
  add("the end", outcome != nullptr ? outcome_text(*outcome) : "stopped",
      outcome != nullptr && !outcome->ok());
}

void TransitionLog::add(std::string_view move, std::string_view cause, bool faulted) {
  if (entries_.size() == most_entries) entries_.pop_back();
  entries_.push_front({loop().now(), cut_to_limit(move), cut_to_limit(cause), faulted});
}

}  // namespace sceneflow::detail
