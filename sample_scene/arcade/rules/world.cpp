#include "rules/world.hpp"

#include <algorithm>
#include <numbers>

namespace arcade {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr float ship_agility = 11;  // how fast a velocity follows its aim, per second
constexpr float hunter_agility = 1.6F;
constexpr float pickup_reach = 2.2F * body_radius;  // both err in the player's favour
constexpr float enemy_reach = 1.6F * body_radius;
constexpr int longest_streak = 5;

Vec inside_arena(Vec at) {
  return {std::clamp(at.x, body_radius, arena_size.x - body_radius),
          std::clamp(at.y, body_radius, arena_size.y - body_radius)};
}

Vec eased(Vec from, Vec to, float amount) { return to + (from - to) * std::exp(-amount); }

void move_ship(Body& ship, Vec steering, float seconds) {
  ship.velocity = eased(ship.velocity, direction(steering) * ship_speed, ship_agility * seconds);
  ship.at = inside_arena(ship.at + ship.velocity * seconds);
}

void award(World& world, int points, Vec at) {
  world.score += points;
  world.prizes.push_back({points, at});
}

void take_coin(World& world, const Body& coin) {
  ++world.coins;
  world.streak = std::min(world.streak + 1, longest_streak);
  world.streak_left = streak_time;
  award(world, coin_points * world.streak, coin.at);
}

bool is_free(const World& world, Vec at) {
  const auto covers = [at](const Body& body) { return distance(body.at, at) < 4 * body_radius; };
  return distance(at, world.ship.at) > 140 && std::ranges::none_of(world.pickups, covers);
}

}  // namespace

Body place(const World& world, Kind kind, sceneflow::Random& random, float speed) {
  const auto within = [&random](float size) {
    return 40 + static_cast<float>(random.unit()) * (size - 80);
  };
  Vec at = world.ship.at;
  while (!is_free(world, at)) at = {within(arena_size.x), within(arena_size.y)};
  const Vec heading = from_angle(full_turn * static_cast<float>(random.unit()));
  return {kind, at, heading * speed};
}

int count(const World& world, Kind kind) {
  return static_cast<int>(std::ranges::count(world.pickups, kind, &Body::kind));
}

Contacts step(World& world, Vec steering, float seconds) {
  world.time += seconds;
  world.shield_left = std::max(world.shield_left - seconds, 0.F);
  world.streak_left = std::max(world.streak_left - seconds, 0.F);
  if (world.streak_left == 0) world.streak = 0;

  // Slow motion slows all but the player.
  move_ship(world.ship, steering, world.slow ? seconds / slow_scale : seconds);

  Contacts contacts;
  for (auto pickup = world.pickups.begin(); pickup != world.pickups.end();) {
    pickup->age += seconds;
    if (distance(pickup->at, world.ship.at) >= pickup_reach) {
      ++pickup;
      continue;
    }
    if (pickup->kind == Kind::coin) take_coin(world, *pickup);
    if (pickup->kind == Kind::clock) contacts.clock = true;
    burst(world, *pickup, 12);
    pickup = world.pickups.erase(pickup);
  }
  step_effects(world, seconds);
  return contacts;
}

void bounce_along(Body& enemy, float seconds) {
  const Vec wanted = enemy.at + enemy.velocity * seconds;
  enemy.at = inside_arena(wanted);
  if (enemy.at.x != wanted.x) enemy.velocity.x = -enemy.velocity.x;
  if (enemy.at.y != wanted.y) enemy.velocity.y = -enemy.velocity.y;
}

void turn_toward(Body& enemy, Vec prey, float seconds) {
  const Vec aim =
      eased(direction(enemy.velocity), direction(prey - enemy.at), hunter_agility * seconds);
  enemy.velocity = direction(aim) * length(enemy.velocity);
}

bool hits_ship(const World& world, const Body& enemy) {
  return world.shield_left == 0 && distance(enemy.at, world.ship.at) < enemy_reach;
}

void burst(World& world, const Body& body, int sparks) {
  for (int i = 0; i < sparks; ++i) {
    const float angle = full_turn * static_cast<float>(i) / static_cast<float>(sparks);
    const auto speed = static_cast<float>((6 + i % 3 * 4) * sparks);
    world.sparks.push_back({body.kind, body.at, from_angle(angle + world.time) * speed});
  }
}

void step_effects(World& world, float seconds) {
  for (Body& spark : world.sparks) {
    spark.age += seconds;
    spark.velocity = eased(spark.velocity, {}, 3 * seconds);
    spark.at = spark.at + spark.velocity * seconds;
  }
  for (Prize& prize : world.prizes) prize.age += seconds;

  const auto spent = [](const auto& effect) { return effect.age > spark_lifetime; };
  std::erase_if(world.sparks, spent);
  std::erase_if(world.prizes, spent);
}

void lose_life(World& world) {
  world.lives = std::max(world.lives - 1, 0);
  world.streak = 0;
  world.shield_left = shield_time;
  burst(world, world.ship, 28);
}

void pay_bonus(World& world) { world.score += life_points * world.lives; }

}  // namespace arcade
