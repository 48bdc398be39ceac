#pragma once

namespace sceneflow::detail {

/// How far a skip has come. To name this type, include `<sceneflow/scripts.hpp>`.
enum class Skip : unsigned char {
  finished,  ///< The command has ended, or was not running.
  blocked,   ///< It waits for an event, a signal or I/O, and goes on from there.
  limit,     ///< It has run ahead for ten minutes, and goes on from there.
  queued,    ///< The skip begins once the macrostep, the pause or the suspension is over.
};

}  // namespace sceneflow::detail
