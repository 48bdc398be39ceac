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

void draw_trail(const Canvas& canvas, const Body& body) {
  for (const float back : {1.F, 2.F, 3.F, 4.F}) {
    const Vec at = body.at - body.velocity * (0.03F + 0.045F * back);
    if (at.x < 0 || at.y < 0 || at.x > arena_size.x || at.y > arena_size.y) return;
    canvas.dot(at, 9 - 1.5F * back, look_of(body.kind).colour.faded(0.5F - 0.1F * back));
  }
}

void draw_pickup(const Canvas& canvas, const Body& body) {
  const Look look = look_of(body.kind);
  const Vec at = body.at + Vec{0, 3 * std::sin(5 * body.age)};
  if (body.kind == Kind::clock) canvas.ring(at, 27, body.age, look.colour.faded(0.6F));
  canvas.faded(body.age * 5).sprite(look.sprite, at, 3);
}

void draw_ship(const Canvas& canvas, const World& world) {
  if (world.lives == 0) return;
  if (world.shield_left > 0) canvas.ring(world.ship.at, 28, 4 * world.time, colour::green);
  draw_flyer(canvas.faded(flicker(world.shield_left)), world.ship);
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

float flicker(float time) { return static_cast<int>(time * 10) % 2 == 0 ? 1 : 0.4F; }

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

void draw_galaxy(const Canvas& canvas, const Galaxy& galaxy) {
  for (const Glow& glow : galaxy) {
    const Vec size{glow_size, glow_size};
    canvas.box(glow.corner, size, colour::blue.faded(0.35F * glow.brightness));
    if (glow.brightness > 0.3F) {
      canvas.box(glow.corner, size, colour::violet.faded(0.5F * (glow.brightness - 0.3F)));
    }
  }
}

void draw_world(const Canvas& canvas, const World& world) {
  for (const Body& pickup : world.pickups) draw_pickup(canvas, pickup);
  draw_ship(canvas, world);
  draw_effects(canvas, world);
}

void draw_arrival(const Canvas& canvas, const Body& enemy, float arrived) {
  const Look look = look_of(enemy.kind);
  canvas.ring(enemy.at, 38 - 18 * arrived, 2 * enemy.age, look.colour);
  canvas.faded(arrived / 2).sprite(look.sprite, enemy.at, 3);
}

void draw_flyer(const Canvas& canvas, const Body& body) {
  draw_trail(canvas, body);
  canvas.sprite(look_of(body.kind).sprite, body.at, 3);
}

void draw_status(const Canvas& canvas, const World& world, int hearts, int best) {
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

  Vec at{arena_size.x + 20 - 34 * static_cast<float>(hearts), -47};
  canvas.text("BEST " + std::to_string(best), at - Vec{38, 0}, 2, colour::grey, Align::right);
  for (int life = 0; life < hearts; ++life, at.x += 34) {
    canvas.faded(life < world.lives ? 1 : 0.15F).sprite("heart", at, 4);
  }
}

}  // namespace arcade
