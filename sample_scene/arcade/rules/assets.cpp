#include "rules/assets.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

namespace arcade {
namespace {

using sceneflow::fault, sceneflow::Outcome, sceneflow::success;
using Palette = std::map<char, std::uint32_t>;

Outcome add_colour(Palette& palette, const Line& line) {
  const char* end = line.text.data() + line.text.size();
  if (line.text.size() == 10 &&
      std::from_chars(end - 6, end, palette[line.text[0]], 16).ptr == end) {
    return success();
  }
  return fault(line.place + ": expected a colour, such as 'y = ffd23f'");
}

Outcome add_row(Sprite& sprite, const Palette& palette, const Line& line) {
  Vec at{0, sprite.size.y};
  for (const char letter : line.text) {
    if (palette.contains(letter)) {
      sprite.pixels.push_back({at, palette.at(letter)});
    } else if (letter != '.') {
      return fault(line.place + ": there is no colour '" + letter + "'");
    }
    ++at.x;
  }
  sprite.size = {std::max(sprite.size.x, at.x), at.y + 1};
  return success();
}

}  // namespace

Outcome read_lines(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  std::error_code error;
  if (!exists(file, error) && !error) {
    return fault(name + " is missing from " + file.parent_path().string());
  }

  Lines lines;
  std::ifstream stream{file};
  std::string text;
  for (int number = 1; std::getline(stream, text); ++number) {
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);  // a byte order mark
    text.erase(text.find_last_not_of(" \t\r") + 1);
    if (text.empty() || text[0] == '#') continue;
    lines.push_back({name + ":" + std::to_string(number), text});
  }
  if (!stream.eof()) return fault("cannot read " + file.string());
  if (lines.empty()) return fault(name + " is empty");
  return success(std::move(lines));
}

Outcome read_sprites(const std::filesystem::path& file) {
  Outcome lines = read_lines(file);
  if (!lines.ok()) return lines;

  Palette palette;
  Sprites sprites;
  Sprite* sprite = nullptr;
  for (const Line& line : *lines.value<Lines>()) {
    if (line.text.ends_with(':')) {
      sprite = &sprites[line.text.substr(0, line.text.size() - 1)];
      continue;
    }
    Outcome added = sprite == nullptr ? add_colour(palette, line) : add_row(*sprite, palette, line);
    if (!added.ok()) return added;
  }
  for (const std::string name : {"ship", "coin", "clock", "mine", "hunter", "heart"}) {
    if (!sprites.contains(name)) return fault(file.filename().string() + " has no " + name);
  }
  return success(std::move(sprites));
}

}  // namespace arcade
