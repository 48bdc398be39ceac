#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <imgui.h>

namespace inspector_test {

/// An ImGui context without a window. It reads the text back out of the triangles that a frame
/// would draw, and clicks on it with ImGui's mouse, so a test sees and does what a user would.
class Screen {
 public:
  explicit Screen(std::function<void()> draw) : draw_(std::move(draw)) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1000, 1400};
    io.Fonts->AddFontDefault();
    io.Fonts->Build();
    for (const ImFontGlyph& glyph : io.Fonts->Fonts[0]->Glyphs) {
      if (glyph.Visible) glyphs_[{glyph.U0, glyph.V0}] = &glyph;
    }
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() { ImGui::DestroyContext(context_); }

  void frame() {
    ImGui::NewFrame();
    draw_();
    ImGui::Render();
  }

  /// From top to bottom, with one space for each gap.
  std::vector<std::string> lines() {
    std::vector<std::string> texts;
    for (const Line& line : read()) texts.push_back(line.text);
    return texts;
  }

  /// Clicks on `label`, in the first line that has it and begins with `start`.
  void click(const std::string& label, const std::string& start = {}) {
    for (const Line& line : read()) {
      const std::size_t at = line.text.find(label, start.size());
      if (!line.text.starts_with(start) || at == std::string::npos) continue;
      ImGui::GetIO().MousePos = {line.xs[at] + 3, line.y + 6};
      for (const bool down : {false, true, false}) {
        ImGui::GetIO().MouseDown[0] = down;
        frame();
      }
      return;
    }
    throw std::runtime_error{"no line that begins with '" + start + "' shows '" + label + "'"};
  }

 private:
  struct Line {
    float y;
    std::string text;
    std::vector<float> xs;  // of each character
  };

  std::vector<Line> read() {
    for (int settling = 0; settling < 3; ++settling) frame();
    std::vector<Line> found;
    for (const auto& [at, character] : characters()) {
      const auto [y, x] = at;
      if (found.empty() || found.back().y != y) found.push_back({y, {}, {}});
      Line& line = found.back();
      if (!line.xs.empty() && x - line.xs.back() > 8) {
        line.text += ' ';
        line.xs.push_back(x);
      }
      line.text += character;
      line.xs.push_back(x);
    }
    return found;
  }

  /// By y, and then x. A glyph is known by the corner of its place in the font's texture.
  [[nodiscard]] std::map<std::pair<float, float>, char> characters() const {
    std::map<std::pair<float, float>, char> found;
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int list = 0; list < data.CmdListsCount; ++list) {
      for (const ImDrawVert& vertex : data.CmdLists[list]->VtxBuffer) {
        const auto known = glyphs_.find({vertex.uv.x, vertex.uv.y});
        if (known == glyphs_.end()) continue;
        const ImFontGlyph& glyph = *known->second;
        found[{std::round(vertex.pos.y - glyph.Y0), std::round(vertex.pos.x - glyph.X0)}] =
            static_cast<char>(glyph.Codepoint);
      }
    }
    return found;
  }

  ImGuiContext* context_ = ImGui::CreateContext();
  std::function<void()> draw_;
  std::map<std::pair<float, float>, const ImFontGlyph*> glyphs_;
};

}  // namespace inspector_test
