#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sceneflow/duration.hpp>
#include <sceneflow/result.hpp>

#include "core/place.hpp"

namespace sceneflow::detail {

/// One line of a script.
struct Step {
  enum class Kind : unsigned char {
    send,
    wait,
    succeed,
    fail,
    set,
    pause,
    resume,
    stop,
    expect,
    save,
    restore,
    reload,
    skip,
    checkpoint,
    why,
    vars,
  };

  static constexpr std::uint32_t most_repeats = 100'000'000;

  Kind kind = Kind::wait;
  std::string name{};                 // the event, state or command, guard or score, or file
  std::optional<std::string> text{};  // send, why: the payload; fail: the reason; see `make_set`
  std::vector<std::string> states{};  // expect
  Duration length{};                  // wait: of one frame
  std::uint32_t repeats = 1;          // wait
  double value = 0;                   // set: true is 1 and false is 0
  Place place{};                      // empty for a step that was not read from text

  /// The place is not compared.
  bool operator==(const Step& other) const {
    return kind == other.kind && name == other.name && text == other.text &&
           states == other.states && length == other.length && repeats == other.repeats &&
           value == other.value;
  }
};

using Script = std::vector<Step>;

/// A `set` of a variable, guard or score. It keeps the text only if `value` does not give it back.
SCENEFLOW_API Step make_set(std::string name, std::string value);
SCENEFLOW_API std::string value_text_of(const Step& set);

/// Reports every line that is wrong. Problems name `path`.
SCENEFLOW_API Result<Script> parse_script(std::string_view text, std::string path = "<script>");

/// A line, without its ending, that `parse_script` reads back as the same step. Names and texts
/// may hold any bytes.
SCENEFLOW_API std::string print_step(const Step& step);

/// The seed that a comment such as `# with seed 7` gives, if one stands before the first step.
SCENEFLOW_API std::optional<std::uint64_t> parse_seed(std::string_view text);

/// That comment as a line, or nothing for the seed 0.
SCENEFLOW_API std::string print_seed(std::uint64_t seed);

/// A line for each step.
SCENEFLOW_API std::string print_script(std::span<const Step> steps);

}  // namespace sceneflow::detail
