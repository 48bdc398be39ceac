#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "rules/assets.hpp"

namespace arcade {

struct Colour {
  std::uint32_t rgb = 0;
  float alpha = 1;

  [[nodiscard]] constexpr Colour faded(float factor) const { return {rgb, alpha * factor}; }
};

namespace colour {
inline constexpr Colour night{0x0a0c1a}, floor{0x11152b}, grid{0x1a2040}, frame{0x39447a};
inline constexpr Colour white{0xf4f7ff}, grey{0x8e9ac4}, green{0x5ef2b0}, gold{0xffd23f};
inline constexpr Colour blue{0x62d6ff}, red{0xff5470}, violet{0xc77dff};
}  // namespace colour

enum class Align : unsigned char { left, centre, right };

/// Draws blocky shapes and text, with the host's paint. A `zoom` is the size of one block.
class Canvas {
 public:
  static constexpr Vec letter{7, 13};

  /// Draws in the current frame, from the window's corner.
  Canvas(const Sprites& sprites, float time);

  /// In seconds, for what bobs and drifts.
  [[nodiscard]] float time() const { return time_; }

  /// The same canvas with its origin moved.
  [[nodiscard]] Canvas from(Vec origin) const;

  /// The same canvas, on which all is drawn more faintly.
  [[nodiscard]] Canvas faded(float factor) const;

  /// Cuts what `draw` draws to a rectangle.
  void clip(Vec corner, Vec size, const std::function<void()>& draw) const;

  void box(Vec corner, Vec size, Colour colour) const;
  void outline(Vec corner, Vec size, float width, Colour colour) const;
  void bar(Vec corner, Vec size, float filled, Colour colour) const;
  void dot(Vec centre, float size, Colour colour) const;
  void ring(Vec centre, float radius, float turn, Colour colour) const;

  /// Draws nothing if there is no such sprite.
  void sprite(std::string_view name, Vec centre, float zoom) const;

  /// `at` is on the middle of the line's height.
  void text(std::string_view text, Vec at, float zoom, Colour colour,
            Align align = Align::centre) const;

  /// Centred lines of at most `columns` letters. What is beyond `rows` is left out, and so
  /// is what comes after the share `shown` of the text.
  void paragraph(std::string_view text, Vec at, float zoom, Colour colour, std::size_t columns,
                 int rows, float shown = 1) const;

 private:
  const Sprites* sprites_;
  Vec origin_;
  float alpha_ = 1;
  float time_;
};

inline float text_width(std::string_view text, float zoom) {
  return static_cast<float>(text.size()) * Canvas::letter.x * zoom;
}

}  // namespace arcade
