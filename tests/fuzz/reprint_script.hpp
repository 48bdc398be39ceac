#pragma once

#include <string>
#include <string_view>

#include "script/step.hpp"

namespace script_fuzz {

/// Any input must give problems or steps. What we print of those, and of a step that carries the
/// input itself, must read back the same. Gives the way in which that fails, or nothing.
inline std::string read_and_reprint(std::string_view input) {
  using namespace sceneflow::detail;
  const auto parsed = parse_script(input);
  if (!parsed && parsed.message().empty()) return "refused without a message";
  Script script = parsed ? parsed.value() : Script{};
  const std::string bytes{input};
  script.push_back({.kind = Step::Kind::send, .name = bytes, .text = bytes});

  const std::string text = print_script(script);
  const auto again = parse_script(text);
  if (!again) return text + "is refused:\n" + again.message();
  return again.value() == script ? "" : text + "reads back as\n" + print_script(again.value());
}

}  // namespace script_fuzz
