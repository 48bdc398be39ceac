#include <algorithm>

#include "inspector/sections.hpp"
#include "introspect/explanation.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail {
namespace {

/// The machine's choices, and then the other events that its active and suspended states name.
std::vector<Choice> events_of(const MachineRef& machine, const FlowView& flow) {
  std::vector<std::string> named;
  const auto add = [&](const FlowView& owner, const StateView& view) {
    if (!owner.running || owner.spawned != (&owner == &flow && flow.spawned)) return false;
    for (const Rule& rule : view.state->rules(Topic::event)) named.emplace_back(rule.event.name);
    for (const EventSpec& held : view.state->model->defers) named.push_back(held.name);
    return true;
  };
  visit_view(flow, add, [&](const CommandView& command) {
    if (command.wait.kind == WaitKind::event) named.emplace_back(command.wait.event.name);
  });
  std::vector<Choice> events = machine.choices();
  for (std::string& name : named) {
    if (std::ranges::count(events, name, &Choice::event) == 0) {
      events.push_back({std::move(name), {}});
    }
  }
  return events;
}

}  // namespace

float draw_event_list(const MachineRef& machine, const FlowView& flow, widgets::Request& request) {
  using widgets::Tone;
  const std::vector<Choice> events = events_of(machine, flow);
  if (events.empty()) {
    widgets::text("Nothing waits for an event.", Tone::dim);
  } else if (ImGui::BeginTable("events", 2, ImGuiTableFlags_RowBg)) {
    ImGui::TableSetupColumn("event", ImGuiTableColumnFlags_WidthFixed);
    ImGui::TableSetupColumn("reasons", ImGuiTableColumnFlags_WidthStretch);
    for (const Choice& choice : events) {
      ImGui::TableNextColumn();
      if (widgets::button(choice.event)) {
        request = [machine, event = choice.event] { machine.send(event); };
      }
      ImGui::TableNextColumn();
      const Explanation said = explanation_of(machine, Event{choice.event});
      const Tone tone = said.in_its_turn == Delivery::handled  ? Tone::plain
                        : said.in_its_turn == Delivery::queued ? Tone::held
                                                               : Tone::leaving;
      for (const std::string& reason : said.reasons) widgets::wrapped_text(reason, tone);
    }
    ImGui::EndTable();
  }
  return ImGui::GetCursorPosY();
}

}  // namespace sceneflow::detail
