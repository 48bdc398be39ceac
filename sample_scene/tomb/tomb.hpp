#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

namespace tomb {

struct Cell {
  int x = 0;
  int y = 0;

  bool operator==(const Cell&) const = default;
};

inline int distance(Cell a, Cell b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

/// The map that all mummies share. It is walled all round.
struct Tomb {
  [[nodiscard]] bool is_wall(Cell cell) const {
    return rows[static_cast<std::size_t>(cell.y)][static_cast<std::size_t>(cell.x)] == '#';
  }

  /// Where one step can lead.
  [[nodiscard]] std::vector<Cell> ways_from(Cell at) const {
    std::vector<Cell> ways{{at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}};
    std::erase_if(ways, [this](Cell way) { return is_wall(way); });
    return ways;
  }

  /// Sight runs along rows and columns, up to a wall.
  [[nodiscard]] bool shows_hero_to(Cell eye) const {
    if (eye.x != hero.x && eye.y != hero.y) return false;
    while (eye != hero && !is_wall(eye)) {
      eye.x += std::clamp(hero.x - eye.x, -1, 1);
      eye.y += std::clamp(hero.y - eye.y, -1, 1);
    }
    return eye == hero;
  }

  std::vector<std::string> rows{
      "#################",  //
      "#.......#.......#",  //
      "#.##.##...##.##.#",  //
      "#.......#.......#",  //
      "#.##.##...##.##.#",  //
      "#.......#.......#",  //
      "#################",
  };
  Cell hero{1, 1};
};

}  // namespace tomb
