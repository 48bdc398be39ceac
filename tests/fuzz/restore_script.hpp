#pragma once

#include <charconv>
#include <map>
#include <string>
#include <string_view>

#include <sceneflow/saves.hpp>

#include "persist/save.hpp"
#include "read_save.hpp"
#include "support/random_script.hpp"

namespace script_save_fuzz {

/// The random script whose seed a save has as its flow's name.
inline const sceneflow::Flow<random_script::World>& flow_for(const sceneflow::Snapshot& snapshot) {
  static std::map<unsigned char, random_script::Script> scripts;
  const std::string& name = sceneflow::detail::save_of(snapshot).flow;
  unsigned char seed = 0;
  std::from_chars(name.data(), name.data() + name.size(), seed);
  if (!scripts.contains(seed)) scripts.emplace(seed, random_script::make_script(seed));
  return scripts.at(seed).flow;
}

/// A machine that runs a script must either refuse a save and stay as it was, or take it and be
/// able to go on, to be saved and to be skipped. Gives the way in which that fails, or nothing.
inline std::string read_and_restore(std::string_view input) {
  using namespace sceneflow;
  const Result<Snapshot> read = parse_snapshot(input);
  if (std::string flaw = save_fuzz::flaw_of_reading(read); !read || !flaw.empty()) return flaw;

  random_script::World world;
  Loop loop;
  loop.on_unobserved_fault([](const Outcome& /*fault*/) {});
  StateMachine<random_script::World> machine{loop, flow_for(read.value()), world};
  machine.start();
  const Snapshot before = machine.snapshot().value();
  if (!machine.restore(read.value())) {
    return machine.snapshot().value() == before ? "" : "a refused save changed the machine";
  }
  loop.advance(random_script::tick);
  if (const Result<Snapshot> later = machine.snapshot()) {
    // Only a time or a count that has grown past its limit keeps it from being taken up again.
    const Result<std::string> later_text = to_json(later.value());
    const std::string problem =
        later_text ? machine.restore(later.value()).message() : later_text.message();
    if (!problem.empty() && problem.find("100 years") == std::string::npos) return problem;
  } else if (!machine.finished() && later.message().find("the limit") == std::string::npos) {
    return later.message();
  }
  machine.skip("scene");
  return "";
}

}  // namespace script_save_fuzz
