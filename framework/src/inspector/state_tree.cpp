#include "inspector/trees.hpp"

namespace sceneflow::detail {
namespace {

struct StateTree {
  const MachineRef& machine;
  Brakes& brakes;
  widgets::Request& request;

  /// `view` is null unless the parent is active or suspended.
  void draw_children(const Row& parent, const StateView* view) const {
    for (const StateId id : parent.state->children) {
      const Row& child = chart_of(machine).table()[id];
      draw(child, view != nullptr ? find_child(*view, child) : nullptr);
    }
  }

  static const StateView* find_child(const StateView& parent, const Row& row) {
    for (const StateView& child : parent.children) {
      if (child.row == &row) return &child;
    }
    return nullptr;
  }

  static std::pair<std::string, widgets::Tone> mark(const Row& row, const StateView* view) {
    using enum widgets::Tone;
    if (view == nullptr) {
      if (row.shape == Row::Shape::history) return {"(history)", dim};
      return {row.final ? "(final)" : "", dim};
    }
    if (view->suspended) return {"suspended", held};
    if (view->departing) return {"finishing", leaving};
    if (view->next_timer == never) return {"active", good};
    return {"active, " + widgets::seconds_text(view->next_timer) + " left", good};
  }

  void draw(const Row& row, const StateView* view) const {
    const auto [status, tone] = mark(row, view);
    ImGui::PushID(&row);
    const bool open = widgets::tree_row(&row, row.name, tone, row.state->children.empty());
    ImGui::TableNextColumn();
    widgets::text(status, tone);
    ImGui::TableNextColumn();
    draw_buttons(row);
    if (open) {
      draw_children(row, view);
      ImGui::TreePop();
    }
    ImGui::PopID();
  }

  void draw_buttons(const Row& row) const {
    if (const Chart& chart = chart_of(machine); chart.is_inner || chart.machine().has_flow()) {
      if (ImGui::SmallButton("enter")) {
        request = [target = machine, name = std::string{row.name}] { target.apply_state(name); };
      }
      ImGui::SameLine();
    }
    if (row.shape == Row::Shape::history) return;  // it is never entered
    const bool armed = brakes.breaks_on(row.name);
    if (armed) ImGui::PushStyleColor(ImGuiCol_Button, ImVec4{0.85F, 0.25F, 0.3F, 1});
    if (ImGui::SmallButton(armed ? "clear###break" : "break###break")) {
      brakes.toggle_breakpoint(row.name);
    }
    if (armed) ImGui::PopStyleColor();
  }
};

}  // namespace

void draw_state_tree(const MachineRef& machine, const StateView& root, Brakes& brakes,
                     widgets::Request& request) {
  if (!ImGui::BeginTable("states", 3, ImGuiTableFlags_RowBg)) return;
  ImGui::TableSetupColumn("state", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("status", ImGuiTableColumnFlags_WidthFixed, widgets::letters(21));
  ImGui::TableSetupColumn("buttons", ImGuiTableColumnFlags_WidthFixed);
  StateTree{machine, brakes, request}.draw_children(*root.row, &root);
  ImGui::EndTable();
}

}  // namespace sceneflow::detail
