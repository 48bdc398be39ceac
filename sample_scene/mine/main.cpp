// One shift in a gold mine. The HUD is printed whenever it changes.

#include <iomanip>
#include <iostream>
#include <string>

#include <sceneflow/state_machine.hpp>

#include "hud.hpp"
#include "mine.hpp"

int main() {
  using namespace std::chrono_literals;

  mine::Mine mine;
  sceneflow::Loop loop;
  sceneflow::StateMachine<mine::Mine> machine{loop, mine};  // no flow
  const mine::Hud hud{machine, mine};
  machine.apply_state<mine::Descend>();

  std::cout << "Digging gives 1 gold a second. A blast opens a vein that gives 10 more, until the "
               "shift ends.\n\n   time  the HUD\n";
  std::string shown;
  for (; loop.now() < 8s; loop.advance(100ms)) {
    if (loop.now() == 2500ms) machine.execute<mine::Blast>();
    if (hud.text() != shown) {
      shown = hud.text();
      std::cout << std::setw(5) << loop.now() / 1ms << "ms  " << shown << '\n';
    }
  }
}
