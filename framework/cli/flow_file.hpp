#pragma once

#include <string>

#include <sceneflow/files.hpp>

#include "files/io/text_file.hpp"
#include "files/stand_ins.hpp"

namespace sceneflow::cli {

using BareFlow = Flow<detail::NoGame>;

/// Loads a flow with stand-ins for all of the game's code.
inline Result<BareFlow> load_bare_flow(const std::string& path,
                                       detail::Exits exits = detail::Exits::instant) {
  return load_flow(detail::text_as_path(path), detail::stand_in_registry(exits));
}

}  // namespace sceneflow::cli
