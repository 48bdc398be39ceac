#include <optional>

#include "inspector/sections.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail {
namespace {

/// The two buttons at the end of a row.
std::optional<Outcome> ask_for_outcome() {
  const bool succeed = ImGui::SmallButton("ok");
  ImGui::SameLine();
  if (ImGui::SmallButton("fault")) return fault("forced by the inspector");
  return succeed ? std::optional{success()} : std::nullopt;
}

std::string label_of(const CommandView& command) {
  if (command.inner_flow.empty() || !command.inner_flow.front().spawned) {
    return std::string{command.name} + (command.modal ? " (modal)" : "");
  }
  const std::string& name = command.inner_flow.front().definition->model.name;
  return (name.empty() ? "a flow" : name) + " (spawned)";
}

struct CommandTree {
  const MachineRef& machine;
  widgets::Request& request;
  bool is_in_spawned_flow = false;

  void draw_contents(const StateView& view) const {
    for (const CommandView* command : commands_of(view)) draw(*command);
    for (const StateView& child : view.children) draw(child);
  }

  void draw(const StateView& view) const {
    using enum widgets::Tone;
    const bool bare = commands_of(view).empty() && view.children.empty();
    const widgets::Tone tone = is_finishing(view) ? leaving : view.suspended ? held : good;
    const std::string label = std::string{view.state->name} + (view.covered ? " (covered)" : "");
    ImGui::PushID(view.state);
    const bool open = widgets::tree_row(view.state, label, tone, bare);
    // By its name, a state of a spawned flow cannot be told from that of its twin.
    if (bare && !view.suspended && !is_in_spawned_flow) {
      ImGui::TableSetColumnIndex(3);
      if (auto outcome = ask_for_outcome()) {
        request = [target = machine, name = std::string{view.state->name}, result = *outcome] {
          force_outcome(target, name, result);
        };
      }
    }
    if (open) {
      draw_contents(view);
      ImGui::TreePop();
    }
    ImGui::PopID();
  }

  void draw(const CommandView& command) const {
    const bool suspended = command.suspended;
    const widgets::Tone tone = suspended ? widgets::Tone::dim : widgets::Tone::plain;
    const std::vector<const CommandView*> subcommands = subcommands_of(command);
    ImGui::PushID(command.node);
    const bool open = widgets::tree_row(command.node, label_of(command), tone,
                                        subcommands.empty() && command.inner_flow.empty());
    ImGui::TableNextColumn();
    widgets::text(widgets::seconds_text(command.age), widgets::Tone::dim);
    ImGui::TableNextColumn();
    const std::string step = command.step.empty() ? "" : std::string{command.step} + ": ";
    widgets::wrapped_text(step + describe_waits(command), tone);
    ImGui::TableNextColumn();
    if (auto outcome = suspended ? std::nullopt : ask_for_outcome()) {
      request = [node = command.node, result = *outcome] { force_outcome(*node, result); };
    }
    if (open) {
      for (const CommandView* subcommand : subcommands) draw(*subcommand);
      for (const FlowView& inner : command.inner_flow) {
        CommandTree{machine, request, is_in_spawned_flow || inner.spawned}.draw_contents(
            inner.root);
      }
      ImGui::TreePop();
    }
    ImGui::PopID();
  }
};

}  // namespace

void draw_command_tree(const MachineRef& machine, const StateView& root,
                       widgets::Request& request) {
  if (!ImGui::BeginTable("commands", 4, ImGuiTableFlags_RowBg)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 8);
  ImGui::TableSetupColumn("age", ImGuiTableColumnFlags_WidthFixed);
  ImGui::TableSetupColumn("waits for", ImGuiTableColumnFlags_WidthStretch, 7);
  ImGui::TableSetupColumn("force", ImGuiTableColumnFlags_WidthFixed);
  ImGui::TableHeadersRow();
  CommandTree{machine, request}.draw_contents(root);
  ImGui::EndTable();
}

}  // namespace sceneflow::detail
