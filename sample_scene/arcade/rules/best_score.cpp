#include "rules/best_score.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "rules/storage.hpp"

namespace arcade {

int read_best(const std::filesystem::path& file) {
  std::ifstream stream{file};
  int score = 0;
  return stream >> score ? std::max(score, 0) : 0;
}

sceneflow::Outcome write_best(const std::filesystem::path& file, int score) {
  if (read_best(file) >= score) return sceneflow::success();
  return replace_file(file, std::to_string(score) + '\n');
}

}  // namespace arcade
