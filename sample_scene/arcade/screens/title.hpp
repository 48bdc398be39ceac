#pragma once

#include "screens/menu.hpp"

namespace arcade {

/// Succeeds when the player wants to leave the game.
struct Title : Menu {
  Task run() override;
  void draw(const Canvas& canvas) const override;
  bool handle(Key key) override;
  [[nodiscard]] std::vector<Item> items() const override;
};

}  // namespace arcade
