#pragma once

#include <chrono>
#include <vector>

#include <sceneflow/random.hpp>

#include "rules/vec.hpp"

// The rules of a round. They know nothing of screens or of drawing. Lengths are in pixels, and
// times in seconds.

namespace arcade {

inline constexpr std::chrono::seconds round_length{60};
inline constexpr Vec arena_size{760, 520};
inline constexpr float body_radius = 15;
inline constexpr float ship_speed = 290;
inline constexpr float slow_scale = 0.5F;
inline constexpr std::chrono::seconds warning_time{1};  // a new enemy is harmless for this long
inline constexpr float spark_lifetime = 0.7F;
inline constexpr float shield_time = 2;
inline constexpr float streak_time = 2;  // to reach the next coin
inline constexpr int full_lives = 3;
inline constexpr int coin_points = 10;
inline constexpr int life_points = 100;

enum class Kind : unsigned char { ship, coin, clock, mine, hunter };

struct Body {
  Kind kind = Kind::ship;
  Vec at{};
  Vec velocity{};
  float age = 0;
};

/// Points that float up from where they were won.
struct Prize {
  int points = 0;
  Vec at{};
  float age = 0;
};

/// All but the enemies, each of which belongs to a flow of its own.
struct World {
  Body ship{Kind::ship, arena_size * 0.5F};
  std::vector<Body> pickups;
  std::vector<Body> sparks;  // their kind is what they came from
  std::vector<Prize> prizes;
  float time = 0;
  int score = 0;
  int coins = 0;
  int lives = full_lives;
  int streak = 0;         // multiplies a coin's points
  float streak_left = 0;  // until the streak is lost
  float shield_left = 0;  // until the ship can be hit again
  bool slow = false;
};

/// What the ship ran into during one step.
struct Contacts {
  bool clock = false;
};

/// A new body, at a random place that is well away from the ship and clear of the pickups.
Body place(const World& world, Kind kind, sceneflow::Random& random, float speed = 0);

/// How many pickups of that kind there are.
int count(const World& world, Kind kind);

/// Moves the ship and the effects, and removes the pickups that it touches. Coins are paid at once.
Contacts step(World& world, Vec steering, float seconds);

/// Moves an enemy, which the walls turn back.
void bounce_along(Body& enemy, float seconds);

/// Bends an enemy's course, and keeps its speed.
void turn_toward(Body& enemy, Vec prey, float seconds);

/// False while the ship is shielded.
bool hits_ship(const World& world, const Body& enemy);

void burst(World& world, const Body& body, int sparks);

/// Moves only the sparks and prizes, which play on after the round.
void step_effects(World& world, float seconds);

/// Also ends the streak, and shields the ship for a while.
void lose_life(World& world);

/// Pays for the lives that are left.
void pay_bonus(World& world);

}  // namespace arcade
