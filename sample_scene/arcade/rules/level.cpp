#include "rules/level.hpp"

#include <algorithm>
#include <numbers>
#include <sstream>

namespace arcade {
namespace {

using sceneflow::fault, sceneflow::Outcome, sceneflow::success;

/// A spiral with two arms, as the light that has fallen on each square of the arena.
class Exposure {
 public:
  explicit Exposure(std::uint64_t seed) : random_(seed) {}

  void add_star() {
    const float radius = 400 * unit();
    const float arm = unit() < 0.5F ? 0 : std::numbers::pi_v<float>;
    const float scatter = unit() + unit() - 1;
    const Vec offset = from_angle(turn_ + arm + radius / 75 + scatter) * radius;
    const Vec at = arena_size * 0.5F + Vec{offset.x * 0.9F, offset.y * 0.6F};
    light_[cells(at.y) * columns + cells(at.x)] += 1 - radius / 400;
  }

  [[nodiscard]] Galaxy galaxy() const {
    const float brightest = std::max(std::ranges::max(light_), 1.F);
    Galaxy glows;
    for (std::size_t cell = 0; cell < light_.size(); ++cell) {
      const std::size_t row = cell / columns;
      const Vec at{static_cast<float>(cell % columns), static_cast<float>(row)};
      const float brightness = std::sqrt(light_[cell] / brightest);
      if (brightness > 0.02F) glows.push_back({at * glow_size, std::min(2 * brightness, 1.F)});
    }
    return glows;
  }

 private:
  static constexpr auto columns = static_cast<std::size_t>(arena_size.x / glow_size);

  static std::size_t cells(float length) { return static_cast<std::size_t>(length / glow_size); }
  float unit() { return static_cast<float>(random_.unit()); }

  sceneflow::Random random_;
  float turn_ = std::numbers::pi_v<float> * unit();
  std::vector<float> light_ = std::vector<float>(columns * cells(arena_size.y));
};

Outcome add_lines(Level& level, const std::filesystem::path& file,
                  Outcome (&add)(Level&, const Line&)) {
  Outcome read = read_lines(file);
  if (!read.ok()) return read;
  for (const Line& line : *read.value<Lines>()) {
    if (Outcome added = add(level, line); !added.ok()) return added;
  }
  return success();
}

}  // namespace

Outcome load_level(const LevelSource& source, const Reporter& report) {
  Level level;
  Outcome read = add_lines(level, source.folder / "waves.txt", add_wave);
  if (read.ok()) read = add_lines(level, source.folder / "tips.txt", add_tip);
  if (!read.ok()) return read;

  Exposure exposure{source.seed};
  for (int percent = 1; percent <= 100; ++percent) {
    for (int star = 0; star < source.stars / 100; ++star) exposure.add_star();
    if (!report(static_cast<float>(percent) / 100)) return fault("the load was given up");
  }
  level.galaxy = exposure.galaxy();
  return success(std::move(level));
}

Outcome add_wave(Level& level, const Line& line) {
  std::istringstream words{line.text};
  int delay = 0;
  std::string kind;
  float speed = 0;
  words >> delay >> kind >> speed;
  if (!words || !words.eof() || delay < 0 || (kind != "mine" && kind != "hunter") || speed <= 0) {
    return fault(line.place + ": expected milliseconds, 'mine' or 'hunter', and a speed");
  }
  level.waves.push_back(
      {std::chrono::milliseconds{delay}, kind == "mine" ? Kind::mine : Kind::hunter, speed});
  return success();
}

Outcome add_tip(Level& level, const Line& line) {
  if (line.text.size() > 50) return fault(line.place + ": a tip has at most 50 characters");
  level.tips.push_back(line.text);
  return success();
}

}  // namespace arcade
