// Plays a fixed run of inputs, and prints a row whenever there is one or the heroine changes.

#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

#include <sceneflow/sceneflow.hpp>

#include "heroine.hpp"

namespace {

using namespace std::chrono_literals;
using heroine::Heroine;

struct Input {
  const char* name = "";
  const char* remark = "";
};

const std::map<std::chrono::milliseconds, Input> inputs{
    {500ms, {"press.attack", "no gun, so the body takes it"}},
    {1000ms, {"press.down", "she charges while she ducks"}},
    {2100ms, {"release.down"}},
    {2500ms, {"press.jump"}},
    {2650ms, {"press.jump", "ignored in the air"}},
    {2850ms, {"press.down"}},
    {3500ms, {"press.gun"}},
    {4000ms, {"press.attack", "the gun consumes it"}},
    {4500ms, {"press.jump"}},
    {4750ms, {"press.attack", "the jump is suspended, then goes on"}},
    {6000ms, {"press.attack", "out of bullets"}},
};

std::string describe(const Heroine& she, const sceneflow::MachineRef& machine) {
  std::ostringstream row;
  row << std::left;
  for (const auto state : machine.active()) row << std::setw(11) << state;
  row << std::setw(8) << std::string(static_cast<std::size_t>(she.height), '^') << std::setw(8)
      << std::string(static_cast<std::size_t>(she.charge), '*');
  return row.str();
}

}  // namespace

int main() {
  Heroine she;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Heroine> machine{loop, heroine::make_flow(), she};
  machine.start();

  std::cout << "   time  input         gun        body       height  charge  attack\n";
  std::string shown;
  constexpr auto frame = 50ms;
  for (auto now = 0ms; now <= inputs.rbegin()->first; now += frame, loop.advance(frame)) {
    const bool pressed = inputs.contains(now);
    const Input input = pressed ? inputs.at(now) : Input{};
    if (pressed) machine.send(input.name);

    const std::string state = describe(she, machine);
    if (!pressed && state == shown) continue;
    std::cout << std::right << std::setw(5) << now.count() << "ms  " << std::left << std::setw(14)
              << input.name << state << std::setw(7) << (she.attacks.empty() ? "" : she.attacks[0])
              << input.remark << '\n';
    shown = state;
    she.attacks.clear();
  }
}
