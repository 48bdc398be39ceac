#include <algorithm>

#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/inspector.hpp>

#include "core/utf8.hpp"
#include "inspector/breakpoints.hpp"
#include "inspector/sections.hpp"
#include "inspector/transition_log.hpp"
#include "inspector/widgets.hpp"
#include "introspect/variable_view.hpp"

namespace sceneflow {

namespace widgets = detail::widgets;

class Inspector::Panel {
 public:
  explicit Panel(const MachineRef& machine)
      : machine_(machine), log_(machine), breakpoints_(machine) {}

  /// Fills the present window, and gives what a click asked for.
  widgets::Request draw() {
    const detail::FlowView view = detail::inspect(machine_);
    detail::StateView nothing_active;
    nothing_active.state = view.root.state;
    const detail::StateView& root = view.running ? view.root : nothing_active;
    draw_controls();
    draw_status();

    ImGui::PushStyleVar(ImGuiStyleVar_IndentSpacing, widgets::letters(1.5F));
    const auto states = static_cast<float>(view.definition->table.states().size() - 1);
    const float row = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
    section("States", 0.4F, states * row + 1,
            [&] { draw_state_tree(machine_, root, breakpoints_, request_); });
    if (const auto variables = detail::variables_in(machine_); !variables.empty()) {
      section("Variables", 0.3F, static_cast<float>(variables.size()) * row + 1,
              [&] { draw_variables(variables); });
    }
    section("Send", 0.4F, events_height_,
            [&] { events_height_ = draw_event_list(machine_, view, request_); });
    section("Commands", 0.59F, FLT_MAX, [&] { draw_command_tree(machine_, root, request_); });
    section("Timeline", 1, FLT_MAX, [&] { draw_timeline(); });
    ImGui::PopStyleVar();
    return std::exchange(request_, nullptr);
  }

 private:
  using Tone = widgets::Tone;

  /// Scrolls within a share of the height that is left, so that what is below it keeps its place.
  template <class Contents>
  static void section(const char* title, float share, float most, const Contents& contents) {
    if (!ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen)) return;
    const float height = std::max(share * ImGui::GetContentRegionAvail().y, widgets::letters(8));
    ImGui::PushID(title);
    if (ImGui::BeginChild("contents", {0, std::min(height, most)})) contents();
    ImGui::EndChild();
    ImGui::PopID();
  }

  void draw_controls() {
    if (ImGui::Button(breakpoints_.on() ? "Resume###pause" : "Pause###pause",
                      {widgets::letters(8), 0})) {
      request_ = [this] { breakpoints_.on() ? breakpoints_.resume() : breakpoints_.pause(); };
    }
    ImGui::SameLine();
    if (ImGui::Button("Step")) request_ = [this] { breakpoints_.step(); };

    auto scale = static_cast<float>(machine_.time_scale());
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-widgets::letters(5));
    bool changed = ImGui::SliderFloat("##scale", &scale, 0, 4, "time scale %.2f",
                                      ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    if (ImGui::Button("1x", {-FLT_MIN, 0})) {
      scale = 1;
      changed = true;
    }
    if (changed) request_ = [this, scale] { machine_.set_time_scale(scale); };
  }

  void draw_status() const {
    if (machine_.status() != RunStatus::running) {
      if (!machine_.finished()) return widgets::text("not started", Tone::dim);
      const bool faulted = machine_.status() == RunStatus::faulted;
      return widgets::text(to_string(machine_.status()), faulted ? Tone::bad : Tone::dim);
    }
    std::string status = machine_.paused() ? "paused" : "running";
    if (!breakpoints_.hit().empty()) status += " on entering " + breakpoints_.hit();
    if (machine_.paused() && !breakpoints_.on()) status += " by the game";
    status += " at " + widgets::seconds_text(machine_.now(), 3);
    if (const std::size_t held = detail::queue_length(machine_); held > 0) {
      status += ", " + std::to_string(held) + " held";
    }
    widgets::wrapped_text(status, machine_.paused() ? Tone::held : Tone::dim);
  }

  static void draw_variables(const std::vector<detail::VariableView>& variables) {
    if (!ImGui::BeginTable("variables", 2, ImGuiTableFlags_RowBg)) return;
    for (const auto& [path, value] : variables) {
      ImGui::TableNextColumn();
      widgets::text(path);
      ImGui::TableNextColumn();
      const bool has_value = value.type != detail::ValueType::none;
      widgets::text(has_value ? detail::printable(text_of(value)) : "no value",
                    has_value ? Tone::good : Tone::dim);
    }
    ImGui::EndTable();
  }

  void draw_timeline() const {
    if (!ImGui::BeginTable("timeline", 3, ImGuiTableFlags_RowBg)) return;
    ImGui::TableSetupColumn("time", ImGuiTableColumnFlags_WidthFixed);
    ImGui::TableSetupColumn("move", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("cause", ImGuiTableColumnFlags_WidthStretch);
    for (const detail::TransitionLog::Entry& entry : log_.entries()) {
      ImGui::TableNextColumn();
      widgets::text(widgets::seconds_text(entry.time, 2), Tone::dim);
      ImGui::TableNextColumn();
      widgets::wrapped_text(entry.move);
      ImGui::TableNextColumn();
      widgets::wrapped_text(entry.cause, entry.faulted ? Tone::bad : Tone::dim);
    }
    ImGui::EndTable();
  }

  MachineRef machine_;
  detail::TransitionLog log_;
  detail::Breakpoints breakpoints_;
  widgets::Request request_;
  float events_height_ = FLT_MAX;  // as of the last frame, since their reasons wrap
};

Inspector::Inspector(const MachineRef& machine) : panel_(std::make_unique<Panel>(machine)) {}
Inspector::Inspector(Inspector&& other) noexcept = default;
Inspector& Inspector::operator=(Inspector&& other) noexcept = default;
Inspector::~Inspector() = default;

void Inspector::draw(const char* title, bool* open) {
  if (!panel_) detail::refuse("draw: this inspector has been moved from");
  widgets::Request request;
  if (ImGui::Begin(title, open)) {
    // Not SetNextWindowSize, which would undo the game's own.
    ImGui::SetWindowSize({widgets::letters(64), widgets::letters(96)}, ImGuiCond_FirstUseEver);
    request = panel_->draw();
  }
  ImGui::End();
  if (request) request();
}

}  // namespace sceneflow
