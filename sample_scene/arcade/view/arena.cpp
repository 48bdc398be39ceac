#include "view/arena.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace arcade {
namespace {

struct Look {
  std::string_view sprite;
  Colour colour;
};

Look look_of(Kind kind) {
  constexpr std::array<Look, 5> looks{{{"ship", colour::green},
                                       {"coin", colour::gold},
                                       {"clock", colour::blue},
                                       {"mine", colour::red},
                                       {"hunter", colour::violet}}};
  return looks[static_cast<std::size_t>(kind)];
}

bool blink(float time) { return static_cast<int>(time * 10) % 2 == 0; }

void draw_floor(const Canvas& canvas, const World& world) {
  const Colour lines = world.slow ? colour::blue.faded(0.13F) : colour::grid;
  canvas.box({}, arena_size, colour::floor);
  for (Vec at{40, 40}; at.x < arena_size.x; at = at + Vec{40, 40}) {
    canvas.box({at.x, 0}, {1, arena_size.y}, lines);
    if (at.y < arena_size.y) canvas.box({0, at.y}, {arena_size.x, 1}, lines);
  }
  const bool just_hit = world.lives > 0 && world.shield_left > shield_time - 0.3F;
  const Colour edge = just_hit ? colour::red : world.slow ? colour::blue : colour::frame;
  canvas.outline({}, arena_size, 6, edge.faded(0.25F));
  canvas.outline({}, arena_size, 3, edge);
}

void draw_trail(const Canvas& canvas, const Body& body) {
  for (const float back : {1.F, 2.F, 3.F, 4.F}) {
    const Vec at = body.at - body.velocity * (0.03F + 0.045F * back);
    if (at.x < 0 || at.y < 0 || at.x > arena_size.x || at.y > arena_size.y) return;
    canvas.dot(at, 9 - 1.5F * back, look_of(body.kind).colour.faded(0.5F - 0.1F * back));
  }
}

void draw_body(const Canvas& canvas, const Game& game, const Body& body) {
  const Look look = look_of(body.kind);
  if (!is_enemy(body.kind)) {
    const Vec at = body.at + Vec{0, 3 * std::sin(5 * body.age)};
    if (body.kind == Kind::clock) canvas.ring(at, 27, body.age, look.colour.faded(0.6F));
    draw_sprite(canvas, game, look.sprite, at, 3, body.age * 5);
  } else if (body.age < warning_time) {
    const float arrived = body.age / warning_time;
    canvas.ring(body.at, 38 - 18 * arrived, 2 * body.age, look.colour);
    draw_sprite(canvas, game, look.sprite, body.at, 3, arrived / 2);
  } else {
    const bool burning_out = body.kind == Kind::hunter && body.age > hunter_lifetime - 1;
    draw_trail(canvas, body);
    draw_sprite(canvas, game, look.sprite, body.at, 3, burning_out && blink(body.age) ? 0.4F : 1);
  }
}

void draw_ship(const Canvas& canvas, const Game& game) {
  const World& world = game.world;
  if (world.lives == 0) return;
  draw_trail(canvas, world.ship);
  if (world.shield_left > 0) canvas.ring(world.ship.at, 28, 4 * world.time, colour::green);
  draw_sprite(canvas, game, "ship", world.ship.at, 3, blink(world.shield_left) ? 1 : 0.4F);
}

void draw_effects(const Canvas& canvas, const World& world) {
  for (const Body& spark : world.sparks) {
    const float left = 1 - spark.age / spark_lifetime;
    canvas.dot(spark.at, 2 + 4 * left, look_of(spark.kind).colour.faded(left));
  }
  for (const Prize& prize : world.prizes) {
    const Vec at{prize.at.x, std::max(prize.at.y - 28 - 40 * prize.age, 14.F)};
    canvas.text("+" + std::to_string(prize.points), at, 2,
                colour::gold.faded(2 - 2 * prize.age / spark_lifetime));
  }
}

}  // namespace

void draw_sprite(const Canvas& canvas, const Game& game, std::string_view name, Vec centre,
                 float zoom, float alpha) {
  const auto found = game.assets.sprites.find(name);
  if (found != game.assets.sprites.end()) canvas.sprite(found->second, centre, zoom, alpha);
}

void draw_arena(const Canvas& canvas, const Game& game) {
  draw_floor(canvas, game.world);
  for (const Body& body : game.world.bodies) draw_body(canvas, game, body);
  draw_ship(canvas, game);
  draw_effects(canvas, game.world);
}

void draw_status(const Canvas& canvas, const Game& game) {
  const World& world = game.world;
  const std::string score = std::to_string(world.score);
  canvas.text(score, {0, -50}, 4, colour::white, Align::left);
  if (world.streak > 1) {
    const float left = text_width(score, 4) + 16;
    canvas.text("x" + std::to_string(world.streak), {left, -54}, 2, colour::gold, Align::left);
    canvas.bar({left, -40}, {28, 4}, world.streak_left / streak_time, colour::gold);
  }

  const auto full_time = static_cast<float>(round_length.count());
  const float time_left = std::max(full_time - world.time, 0.F);
  const Colour tint = world.slow ? colour::blue : time_left < 10 ? colour::gold : colour::green;
  const std::string seconds = std::to_string(std::lround(time_left));
  canvas.text(world.slow ? "SLOW " + seconds : seconds, {arena_size.x / 2, -48}, 3, tint);
  canvas.bar({0, -20}, {arena_size.x, 5}, time_left / full_time, tint);

  canvas.text("BEST " + std::to_string(game.best), {arena_size.x - 120, -47}, 2, colour::grey,
              Align::right);
  for (int life = 0; life < full_lives; ++life) {
    const Vec at{arena_size.x - 82 + 34 * static_cast<float>(life), -47};
    draw_sprite(canvas, game, "heart", at, 4, life < world.lives ? 1 : 0.15F);
  }
}

}  // namespace arcade
