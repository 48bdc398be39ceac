#include "inspector/sections.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail {
namespace {

struct StateTree {
  const MachineRef& machine;
  Breakpoints& breakpoints;
  widgets::Request& request;

  /// `view` is null unless the parent is active or suspended.
  void draw_children(const CompiledState& parent, const StateView* view) const {
    for (const StateId id : parent.model->children) {
      const CompiledState& child = parent.beside(id);
      draw(child, view != nullptr ? find_child(*view, child) : nullptr);
    }
  }

  static const StateView* find_child(const StateView& parent, const CompiledState& state) {
    for (const StateView& child : parent.children) {
      if (child.state == &state) return &child;
    }
    return nullptr;
  }

  static std::pair<std::string, widgets::Tone> status_label(const CompiledState& state,
                                                            const StateView* view) {
    using enum widgets::Tone;
    if (view == nullptr) {
      if (state.shape == CompiledState::Shape::history) return {"(history)", dim};
      return {state.final ? "(final)" : "", dim};
    }
    if (is_finishing(*view)) return {"finishing", leaving};
    if (view->under_modal) return {"under a modal", held};
    if (view->suspended) return {view->covered ? "covered" : "suspended", held};
    if (view->next_timer == never) return {"active", good};
    return {"active, " + widgets::seconds_text(view->next_timer) + " left", good};
  }

  void draw(const CompiledState& state, const StateView* view) const {
    const auto [status, tone] = status_label(state, view);
    ImGui::PushID(&state);
    const bool open = widgets::tree_row(&state, state.name, tone, state.model->children.empty());
    ImGui::TableNextColumn();
    widgets::text(status, tone);
    ImGui::TableNextColumn();
    draw_buttons(state);
    if (open) {
      draw_children(state, view);
      ImGui::TreePop();
    }
    ImGui::PopID();
  }

  void draw_buttons(const CompiledState& state) const {
    if (has_named_states(machine)) {
      if (ImGui::SmallButton("enter")) {
        request = [target = machine, name = std::string{state.name}] { target.apply_state(name); };
      }
      ImGui::SameLine();
    }
    if (state.shape == CompiledState::Shape::history) return;  // it is never entered
    const bool armed = breakpoints.breaks_on(state.name);
    if (armed) ImGui::PushStyleColor(ImGuiCol_Button, ImVec4{0.85F, 0.25F, 0.3F, 1});
    if (ImGui::SmallButton(armed ? "clear###break" : "break###break")) {
      breakpoints.toggle_breakpoint(state.name);
    }
    if (armed) ImGui::PopStyleColor();
  }
};

}  // namespace

void draw_state_tree(const MachineRef& machine, const StateView& root, Breakpoints& breakpoints,
                     widgets::Request& request) {
  if (!ImGui::BeginTable("states", 3, ImGuiTableFlags_RowBg)) return;
  ImGui::TableSetupColumn("state", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("status", ImGuiTableColumnFlags_WidthFixed, widgets::letters(21));
  ImGui::TableSetupColumn("buttons", ImGuiTableColumnFlags_WidthFixed);
  StateTree{machine, breakpoints, request}.draw_children(*root.state, &root);
  ImGui::EndTable();
}

}  // namespace sceneflow::detail
