#pragma once

#include <cmath>

namespace arcade {

struct Vec {
  float x = 0;
  float y = 0;

  bool operator==(const Vec&) const = default;
};

constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec operator*(Vec a, float factor) { return {a.x * factor, a.y * factor}; }

inline float length(Vec a) { return std::sqrt(a.x * a.x + a.y * a.y); }
inline float distance(Vec a, Vec b) { return length(a - b); }

/// One unit long, unless it is zero.
inline Vec direction(Vec a) { return a == Vec{} ? a : a * (1 / length(a)); }

inline Vec from_angle(float radians) { return {std::cos(radians), std::sin(radians)}; }

}  // namespace arcade
