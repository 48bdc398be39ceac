#include "view/screens.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "view/arena.hpp"
#include "view/canvas.hpp"

namespace arcade {
namespace {

constexpr float middle = screen_size.x / 2;
constexpr Vec arena_corner{20, 92};

struct Key {
  std::string_view cap;
  std::string_view effect;
};

void draw_keys(const Canvas& canvas, std::vector<Key> keys) {
  keys.push_back({"F1", "inspector"});
  const auto width = [](const Key& key) {
    return text_width(key.cap, 2) + text_width(key.effect, 2) + 56;
  };
  Vec at{middle + 15, 648};
  for (const Key& key : keys) at.x -= width(key) / 2;
  for (const Key& key : keys) {
    const float cap_width = text_width(key.cap, 2) + 16;
    canvas.box(at - Vec{0, 15}, {cap_width, 30}, colour::frame);
    canvas.text(key.cap, at + Vec{8, 0}, 2, colour::white, Align::left);
    canvas.text(key.effect, at + Vec{cap_width + 10, 0}, 2, colour::grey, Align::left);
    at.x += width(key);
  }
}

void draw_heading(const Canvas& canvas, std::string_view text, float y, float zoom, Colour colour) {
  for (const float x : {middle - zoom / 2, middle}) {  // twice makes it bold
    canvas.text(text, {x, y + zoom / 2}, zoom, colour.faded(0.15F));
    canvas.text(text, {x, y}, zoom, colour);
  }
}

/// A message over the dimmed arena.
void draw_notice(const Canvas& canvas, std::string_view heading, Colour colour,
                 std::string_view line) {
  canvas.box(arena_corner, arena_size, colour::night.faded(0.5F));
  canvas.box({150, 262}, {500, 180}, colour::night);
  canvas.outline({150, 262}, {500, 180}, 3, colour);
  draw_heading(canvas, heading, 326, 5, colour);
  canvas.text(line, {middle, 396}, 2, colour::grey);
}

void draw_stars(const Canvas& canvas, Vec area) {
  canvas.box({}, area, colour::night);
  sceneflow::Random random;  // the same stars each frame
  const auto next = [&random] { return static_cast<float>(random.unit()); };
  for (int star = 0; star < 110; ++star) {
    const float nearness = next();
    const Vec at{next() * area.x,
                 std::fmod(next() * area.y + canvas.time() * 22 * nearness, area.y)};
    canvas.dot(at, nearness > 0.8F ? 3 : 2, colour::grey.faded(0.1F + 0.35F * nearness));
  }
}

void initialize_screen(const Canvas& canvas, const Game& game) {
  draw_heading(canvas, "LOADING", 210, 6, colour::white);
  float total = 0;
  float y = 360;
  for (const Loading& load : game.loads) {
    const bool retrying = load.attempt > 1 && load.done < 1;
    canvas.text(load.file, {180, y}, 2, retrying ? colour::gold : colour::grey, Align::left);
    if (retrying) {
      canvas.text("attempt " + std::to_string(load.attempt), {620, y}, 2, colour::gold,
                  Align::right);
    } else {
      canvas.bar({400, y - 3}, {220, 8}, load.done, colour::blue);
    }
    total += load.done / static_cast<float>(game.loads.size());
    y += 40;
  }
  canvas.bar({180, 286}, {440, 24}, total, colour::green);
  draw_keys(canvas, {});
}

void failed_screen(const Canvas& canvas, const Game& game) {
  draw_heading(canvas, "SOMETHING WENT WRONG", 230, 4, colour::red);
  canvas.paragraph(game.problem, {middle, 320}, 2, colour::white, 50, 9);
  draw_keys(canvas, {{"Enter", "try again"}, {"Esc", "exit"}});
}

void title_screen(const Canvas& canvas, const Game& game) {
  draw_sprite(canvas, game, "ship", {middle, 96 + 7 * std::sin(2 * canvas.time())}, 8);
  draw_heading(canvas, "STAR PURSE", 212, 9, colour::gold);
  canvas.text("Sixty seconds. Three lives. Get rich.", {middle, 290}, 2, colour::white);

  constexpr std::array<std::array<std::string_view, 2>, 4> legend{
      {{"coin", "collect"}, {"clock", "slow time"}, {"mine", "dodge"}, {"hunter", "outrun"}}};
  float x = middle - 240;
  for (const auto& [sprite, advice] : legend) {
    draw_sprite(canvas, game, sprite, {x, 380 + 3 * std::sin(3 * canvas.time() + x)}, 4);
    canvas.text(advice, {x, 430}, 2, colour::grey);
    x += 160;
  }
  canvas.text("PRESS ENTER", {middle, 515}, 3,
              colour::green.faded(0.75F + 0.25F * std::sin(5 * canvas.time())));
  if (game.best > 0) {
    canvas.text("BEST " + std::to_string(game.best), {middle, 565}, 2, colour::grey);
  }
  draw_keys(canvas, {{"Enter", "start"}, {"Esc", "exit"}});
}

void play_screen(const Canvas& canvas, const Game& /*game*/) {
  draw_keys(canvas, {{"Arrows/WASD", "steer"}, {"Esc", "pause"}});
}

void countdown_screen(const Canvas& canvas, const Game& game) {
  draw_heading(canvas, std::to_string(game.countdown), 230, 12, colour::white);
  canvas.text(game.tip, {middle, 460}, 2, colour::gold);
  draw_keys(canvas, {{"Arrows/WASD", "steer"}});
}

void paused_screen(const Canvas& canvas, const Game& /*game*/) {
  draw_notice(canvas, "PAUSED", colour::blue, "The coins will wait.");
  draw_keys(canvas, {{"Esc", "resume"}, {"Q", "quit the round"}});
}

void confirm_screen(const Canvas& canvas, const Game& /*game*/) {
  draw_notice(canvas, "QUIT?", colour::gold, "Your score so far will count.");
  draw_keys(canvas, {{"Enter", "yes, quit"}, {"Esc", "no, go back"}});
}

void outro_screen(const Canvas& canvas, const Game& game) {
  if (const int lives = game.world.lives; lives > 0) {
    draw_notice(canvas, "YOU MADE IT", colour::green,
                "Life bonus +" + std::to_string(lives * life_points));
  } else if (game.world.sparks.empty()) {
    draw_notice(canvas, "WRECKED", colour::red, "That was your last life.");
  }
  draw_keys(canvas, {});
}

void draw_score(const Canvas& canvas, const Game& game) {
  const World& world = game.world;
  draw_heading(canvas, "GAME OVER", 130, 6, colour::white);
  draw_heading(canvas, std::to_string(world.score), 270, 11, colour::gold);
  canvas.text(std::to_string(world.coins) + (world.coins == 1 ? " coin in " : " coins in ") +
                  std::to_string(std::lround(world.time)) + " s",
              {middle, 365}, 2, colour::grey);
  canvas.text(game.new_best ? "NEW BEST!" : "BEST " + std::to_string(game.best), {middle, 440}, 3,
              game.new_best ? colour::green : colour::white);
}

void saving_screen(const Canvas& canvas, const Game& game) {
  draw_score(canvas, game);
  canvas.text("Saving...", {middle, 500}, 2, colour::grey);
  draw_keys(canvas, {});
}

void results_screen(const Canvas& canvas, const Game& game) {
  draw_score(canvas, game);
  canvas.paragraph(game.problem, {middle, 500}, 2, colour::red, 50, 4);
  draw_keys(canvas, {{"Enter", "play again"}, {"Esc", "title"}});
}

void round_screen(const Canvas& canvas, const Game& game) {
  draw_status(canvas.from(arena_corner), game);
  draw_arena(canvas.from(arena_corner), game);
}

struct Screen {
  std::string_view state;
  void (*draw)(const Canvas&, const Game&);
};

/// Each is drawn while its state is active, so a parent's comes before its children's.
constexpr std::array<Screen, 11> screens{{{"initialize", initialize_screen},
                                          {"failed", failed_screen},
                                          {"title", title_screen},
                                          {"round", round_screen},
                                          {"countdown", countdown_screen},
                                          {"play", play_screen},
                                          {"paused", paused_screen},
                                          {"confirm", confirm_screen},
                                          {"outro", outro_screen},
                                          {"saving", saving_screen},
                                          {"results", results_screen}}};

}  // namespace

void draw_game(const Game& game, const sceneflow::MachineRef& machine, Vec area) {
  const Canvas window{std::chrono::duration<float>{machine.now()}.count()};
  draw_stars(window, area);
  for (const Screen& screen : screens) {
    if (machine.is_in(screen.state)) screen.draw(window.from((area - screen_size) * 0.5F), game);
  }
  window.box({}, area, colour::night.faded(game.curtain.darkness(machine.now())));
}

}  // namespace arcade
