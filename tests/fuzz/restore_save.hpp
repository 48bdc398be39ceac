#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <sceneflow/files.hpp>
#include <sceneflow/saves.hpp>
#include <sceneflow/sceneflow.hpp>

#include "files/stand_ins.hpp"
#include "read_save.hpp"

namespace save_fuzz {

/// Any input must give problems or a snapshot, which must read back the same. A machine must either
/// refuse that and stay as it was, or take it and be able to go on. Gives the way in which that
/// fails, or nothing.
inline std::string read_and_restore(std::string_view input) {
  using namespace sceneflow;
  const Result<Snapshot> read = parse_snapshot(input);
  if (std::string flaw = flaw_of_reading(read); !read || !flaw.empty()) return flaw;

  static const auto flow =
      load_flow(SCENEFLOW_SOURCE_DIR "/tests/files/version1/flow.yaml", detail::stand_in_registry())
          .value();
  detail::NoGame game;
  Loop loop;
  StateMachine<detail::NoGame> machine{loop, flow, game};
  machine.start();
  const Snapshot before = machine.snapshot().value();
  if (!machine.restore(read.value())) {
    return machine.snapshot().value() == before ? "" : "a refused save changed the machine";
  }
  for (const char* event : {"next", "board", "lightning", "anchor", "talk"}) {
    machine.send(event);
    loop.advance(std::chrono::seconds{4});
  }
  const Result<Snapshot> later = machine.snapshot();
  if (!later) return machine.finished() ? "" : later.message();
  const Result<std::string> later_text = to_json(later.value());
  return later_text ? machine.restore(later.value()).message() : later_text.message();
}

}  // namespace save_fuzz
