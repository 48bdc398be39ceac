#include "host/options.hpp"

#include <charconv>
#include <stdexcept>
#include <string>

namespace arcade {
namespace {

std::uint64_t parse_seed(std::string_view text) {
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error == std::errc{} && end == text.data() + text.size()) return seed;
  throw std::invalid_argument{"--seed needs a whole number, not '" + std::string{text} + "'"};
}

}  // namespace

Options parse_options(const std::vector<std::string_view>& words) {
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string name{*word};
    const auto value = [&] {
      ++word;
      if (word != words.end() && !word->empty() && !word->starts_with("--")) return *word;
      throw std::invalid_argument{name + " needs a value"};
    };
    if (name == "--help" || name == "-h") {
      options.help = true;
    } else if (name == "--dot") {
      options.dot = true;
    } else if (name == "--autoplay") {
      options.autoplay = true;
    } else if (name == "--screenshot") {
      options.screenshot = value();
      options.autoplay = true;
    } else if (name == "--assets") {
      options.assets = value();
    } else if (name == "--seed") {
      options.seed = parse_seed(value());
    } else {
      throw std::invalid_argument{"there is no option '" + name + "'; try --help"};
    }
  }
  return options;
}

}  // namespace arcade
