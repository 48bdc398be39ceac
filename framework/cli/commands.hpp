#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "console.hpp"

namespace sceneflow::cli {

inline constexpr const char* step_help = R"(Steps, each one argument or one line:
  send NAME [TEXT]         succeed STATE         set NAME true|false|0.7     save FILE
  wait 1.5s [x90]          fail STATE [REASON]   pause, resume, stop         restore FILE
  expect STATE...          skip STATE            set VARIABLE 3|2min|"text"  reload FILE
  why NAME [TEXT]          vars                                              checkpoint)";

/// What the command line said. Each command reads its own part. Paths are UTF-8.
struct Request {
  std::vector<std::string> flows;  // check
  bool strict = false;
  std::string flow;  // all the others
  std::optional<std::string> output;
  std::string format;
  std::vector<std::string> steps;
  std::optional<std::string> script;
  bool json = false;
  bool reasons = false;
  std::optional<std::string> timeline;
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> runs;
  std::optional<std::size_t> depth;
  bool fail_anything = false;
  bool slow_exits = false;
  bool prove = false;
  std::optional<std::string> reach;
  std::vector<std::string> unless;
  std::vector<std::string> always;
  std::optional<std::size_t> limit;
};

/// Whether `output` is the flow or the script, or has the ending of a flow file.
bool would_replace_input(const Request& request, const std::string& output);

Exit check(const Request& request, const Console& console);
Exit draw(const Request& request, const Console& console);
Exit convert(const Request& request, const Console& console);
Exit run(const Request& request, const Console& console);
Exit explore(const Request& request, const Console& console);
Exit prove(const Request& request, const Console& console);

/// The whole program. The arguments do not include its name.
Exit run_program(std::vector<std::string> arguments, const Console& console);

}  // namespace sceneflow::cli
