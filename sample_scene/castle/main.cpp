// A text adventure whose map is a flow file.
//
//   castle [MAP [SAVE]]

#include <clocale>
#include <iostream>
#include <stdexcept>
#include <string>

#include "castle/adventure.hpp"

int main(int argc, char** argv) try {
  std::setlocale(LC_CTYPE, "");  // so that É and é are one letter
  castle::Adventure game{argc > 1 ? argv[1] : SAMPLE_DIR "/castle.yaml",
                         argc > 2 ? argv[2] : "castle-save.json", std::cout};
  for (std::string line; !game.over() && std::cout << "> " && std::getline(std::cin, line);) {
    game.type(line);
  }
} catch (const std::invalid_argument& problems) {
  std::cerr << problems.what() << '\n';
  return 1;
}
