#pragma once

#include "screens/menu.hpp"

// The two menus that are pushed over a round.

namespace arcade {

/// Succeeds when the player gives the round up.
struct PauseMenu : Menu {
  Task run() override { return until_quit("Quit the round?"); }

  void draw(const Canvas& canvas) const override {
    draw_panel(canvas, {520, 300}, colour::blue);
    draw_heading(canvas, "PAUSED", 262, 5, colour::blue);
    draw_items(canvas, 356);
  }

  [[nodiscard]] std::vector<Item> items() const override {
    return {{"Resume", "back"}, {"Options", "options"}, {"Quit the round", "quit"}};
  }
};

struct OptionsMenu : Menu {
  void on_start() override {
    Settings& settings = controller().settings;
    listen("toggle.galaxy", [&settings] { settings.galaxy = !settings.galaxy; });
    listen("toggle.hit_stop", [&settings] { settings.hit_stop = !settings.hit_stop; });
  }

  void draw(const Canvas& canvas) const override {
    draw_panel(canvas, {440, 260}, colour::green);
    draw_heading(canvas, "OPTIONS", 266, 4, colour::green);
    draw_items(canvas, 328);
  }

  [[nodiscard]] std::vector<Item> items() const override {
    const Settings& settings = controller().settings;
    return {{settings.galaxy ? "Galaxy: on" : "Galaxy: off", "toggle.galaxy"},
            {settings.hit_stop ? "Hit stop: on" : "Hit stop: off", "toggle.hit_stop"},
            {"Back", "back"},
            {"Back to the round", "resume"}};
  }
};

}  // namespace arcade
