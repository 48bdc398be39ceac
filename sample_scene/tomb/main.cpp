// The hero crosses the tomb while three machines, which share one flow, hunt him.

#include <deque>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <sceneflow/sceneflow.hpp>

#include "mummy.hpp"

namespace {

using namespace std::chrono_literals;
using tomb::Cell, tomb::Mummy, tomb::Tomb;

struct Monster {
  Monster(char name, Mummy mummy, sceneflow::Loop& loop, const sceneflow::Flow<Mummy>& flow)
      : letter(name), body(mummy), mind(loop, flow, body, {static_cast<std::uint64_t>(name)}) {
    mind.start();
  }

  char letter;
  Mummy body;
  sceneflow::StateMachine<Mummy> mind;
};

void draw(const Tomb& tomb, const std::deque<Monster>& monsters, sceneflow::Duration now) {
  std::vector<std::string> rows = tomb.rows;
  const auto put = [&rows](Cell at, char sign) {
    rows[static_cast<std::size_t>(at.y)][static_cast<std::size_t>(at.x)] = sign;
  };
  rows[0] += "   " + std::to_string(now / 1ms) + "ms";
  put(tomb.hero, '@');
  std::size_t row = 2;
  for (const Monster& monster : monsters) {
    put(monster.body.at, monster.letter);
    std::string& label = rows[row++];
    label += std::string{"   "} + monster.letter;
    for (const std::string_view state : monster.mind.stack()) label += ' ' + std::string{state};
  }
  for (const std::string& line : rows) std::cout << line << '\n';
  std::cout << '\n';
}

}  // namespace

int main() {
  Tomb tomb;
  sceneflow::Loop loop;
  const sceneflow::Flow<Mummy> flow = tomb::make_flow();
  std::deque<Monster> monsters;  // a deque never moves a body from under its mind
  monsters.emplace_back('A', Mummy{tomb, {3, 5}}, loop, flow);
  monsters.emplace_back('B', Mummy{tomb, {12, 3}}, loop, flow);
  monsters.emplace_back('C', Mummy{tomb, {15, 5}}, loop, flow);

  std::cout << "The hero (@) makes for the far corner, past the mummies A, B and C.\n\n";
  // An arrow is a step, _ is a rest, ! raises the amulet, and a dot draws the map.
  for (const char move : std::string_view{".>>>_.!>>>v>.>^>>>.>>>."}) {
    if (move == '.') {
      draw(tomb, monsters, loop.now());
    } else if (move == '!') {
      std::cout << "He raises the amulet. They cower for 3 s, then go back to what they did.\n\n";
      for (const Monster& monster : monsters) monster.mind.send("amulet");
    } else {
      if (move == '>') ++tomb.hero.x;
      if (move == 'v') ++tomb.hero.y;
      if (move == '^') --tomb.hero.y;
      loop.advance(300ms);
    }
    for (const Monster& monster : monsters) {
      if (monster.body.at != tomb.hero) continue;
      std::cout << monster.letter << " has caught him.\n";
      return 0;
    }
  }
  std::cout << "He has made it.\n";
}
