#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "diagram/uncovered.hpp"
#include "flow/definition.hpp"

// What a diagram shows, whichever language it is written in. Its texts are printable, and not yet
// escaped.

namespace sceneflow::detail {

struct Picture {
  /// A state. One that has states inside is a frame around them.
  struct Figure {
    std::string title;
    std::vector<std::string> lines;  // commands, actions, and transitions that have no arrow
    bool has_start = false;          // a dot inside, where entering the state begins
    bool has_anywhere = false;       // a node inside, for arrows that stay within the frame
    bool uncovered = false;
  };

  struct End {
    enum class Part : unsigned char { whole, start, anywhere };

    StateId state;
    Part part = Part::whole;

    /// The identifier in the diagram's source. No name of the user's is ever part of it.
    [[nodiscard]] std::string id() const;
  };

  struct Stroke {
    std::string_view colour;
    bool dashed = false;
    bool bold = false;
  };

  struct Arrow {
    End from;
    End to;
    std::vector<std::string> label;  // its lines
    Stroke stroke;
  };

  Picture(const Definition& flow, const Uncovered& uncovered);

  [[nodiscard]] bool is_frame(StateId id) const noexcept { return table[id].end > id + 1; }
  [[nodiscard]] bool is_region(StateId id) const noexcept {
    return id != root_state && table[id].parent->shape == CompiledState::Shape::parallel;
  }

  const Table& table;
  std::vector<Figure> figures;  // by StateId
  std::vector<Arrow> arrows;
};

namespace palette {
inline constexpr std::string_view ink = "#1f2937";
inline constexpr std::string_view faint_ink = "#57606a";
inline constexpr std::string_view state_fill = "#eef4ff";
inline constexpr std::string_view state_border = "#5b7db8";
inline constexpr std::string_view frame_fill = "#fafbfc";
inline constexpr std::string_view frame_border = "#9aa5b1";
inline constexpr std::string_view uncovered_fill = "#fff1dc";
inline constexpr std::string_view uncovered = "#d9730d";
inline constexpr std::string_view success = "#1a7f37";
inline constexpr std::string_view fault = "#cf222e";
inline constexpr std::string_view event = "#0b5cc4";
inline constexpr std::string_view automatic = "#8250df";
}  // namespace palette

}  // namespace sceneflow::detail
