#include "inspector/widgets.hpp"

#include <array>
#include <cstdio>

namespace sceneflow::detail::widgets {
namespace {

ImVec4 colour_of(Tone tone) {
  const ImVec4 plain = ImGui::GetStyleColorVec4(ImGuiCol_Text);
  const auto bright = [level = plain.y > 0.5F ? 1.F : 0.55F](float red, float green, float blue) {
    return ImVec4{red * level, green * level, blue * level, 1};
  };
  switch (tone) {
    case Tone::dim:
      return ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
    case Tone::good:
      return bright(0.37F, 0.95F, 0.6F);
    case Tone::held:
      return bright(0.4F, 0.8F, 1);
    case Tone::leaving:
      return bright(1, 0.8F, 0.25F);
    case Tone::bad:
      return bright(1, 0.42F, 0.45F);
    case Tone::plain:
      break;
  }
  return plain;
}

}  // namespace

void text(std::string_view words, Tone tone) {
  if (words.empty()) return;
  ImGui::PushStyleColor(ImGuiCol_Text, colour_of(tone));
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, Tone tone) {
  ImGui::PushTextWrapPos();
  text(words, tone);
  ImGui::PopTextWrapPos();
}

bool button(std::string_view label) {
  const char* begin = label.data();
  const char* end = begin + label.size();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float width = ImGui::CalcTextSize(begin, end).x + 2 * padding.x;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(begin, end);
  const bool pressed = ImGui::Button("##", {width, 0});
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText({corner.x + padding.x, corner.y + padding.y},
                                      ImGui::GetColorU32(ImGuiCol_Text), begin, end);
  return pressed;
}

bool tree_row(const void* id, std::string_view label, Tone tone, bool leaf) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::PushStyleColor(ImGuiCol_Text, colour_of(tone));
  const bool open =
      ImGui::TreeNodeEx(id, leaf ? ImGuiTreeNodeFlags_Leaf : ImGuiTreeNodeFlags_DefaultOpen, "%.*s",
                        static_cast<int>(label.size()), label.data());
  ImGui::PopStyleColor();
  return open;
}

std::string seconds_text(Duration time, int decimals) {
  std::array<char, 32> buffer{};
  std::snprintf(buffer.data(), buffer.size(), "%.*fs", decimals,
                std::chrono::duration<double>{time}.count());
  return buffer.data();
}

float letters(float count) { return count * ImGui::CalcTextSize("0").x; }

}  // namespace sceneflow::detail::widgets
