#pragma once

#include <string>

#include <sceneflow/saves.hpp>

namespace save_fuzz {

/// Reading must give problems, or a snapshot that reads back the same. Gives the way in which that
/// fails, or nothing.
inline std::string flaw_of_reading(const sceneflow::Result<sceneflow::Snapshot>& read) {
  if (!read) return read.message().empty() ? "refused without a message" : "";
  const std::string text = to_json(read.value()).value();
  const bool is_same = sceneflow::parse_snapshot(text).value() == read.value();
  return is_same ? "" : "it changes on its way through " + text;
}

}  // namespace save_fuzz
