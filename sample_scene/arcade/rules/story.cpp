#include "rules/story.hpp"

#include <sstream>

#include "rules/assets.hpp"
#include "rules/storage.hpp"

namespace arcade {

sceneflow::Outcome read_story(const std::filesystem::path& file) {
  Story story;
  if (std::error_code error; !exists(file, error) && !error) return sceneflow::success(story);
  sceneflow::Outcome read = read_lines(file);
  if (!read.ok()) return read;

  const Lines& lines = *read.value<Lines>();
  std::istringstream numbers{lines[0].text};
  numbers >> story.told >> story.spare_lives >> story.head_start;
  if (!numbers || !numbers.eof() || story.spare_lives < 0 || story.spare_lives > 1 ||
      story.head_start < 0 || story.head_start > 100) {
    return sceneflow::fault(lines[0].place + ": expected 0 or 1, 0 or 1, and up to 100 points");
  }
  for (std::size_t line = 1; line < lines.size(); ++line) story.bookmark += lines[line].text;
  return sceneflow::success(std::move(story));
}

sceneflow::Outcome write_story(const std::filesystem::path& file, const Story& story) {
  std::ostringstream text;
  text << story.told << ' ' << story.spare_lives << ' ' << story.head_start << '\n'
       << story.bookmark << '\n';
  return replace_file(file, text.str());
}

}  // namespace arcade
