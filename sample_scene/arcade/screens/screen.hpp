#pragma once

#include <chrono>

#include <sceneflow/named.hpp>
#include <sceneflow/screens.hpp>

#include "game.hpp"
#include "view/canvas.hpp"
#include "view/widgets.hpp"

// What a screen is, and the words that every screen uses.

namespace arcade {

using namespace std::chrono_literals;
using sceneflow::Async, sceneflow::Cause, sceneflow::Duration, sceneflow::Outcome;
using sceneflow::fault, sceneflow::named, sceneflow::success, sceneflow::Task;
using sceneflow::MachineRef, sceneflow::RunStatus, sceneflow::Standing;

using Command = sceneflow::Command<Game>;

enum class Key : unsigned char { up, down, accept, back, click };

/// Anything that is seen. A command that is a screen goes when it ends. Scenery is a resource,
/// which lasts as long as its state, and through a cross-fade.
struct Screen : sceneflow::Role<Screen> {
  virtual void draw(const Canvas& canvas) const = 0;

  /// True keeps the key from the screens below.
  virtual bool handle(Key /*key*/) { return false; }

  /// The keys to list at the foot of the window, unless a screen above has its own.
  [[nodiscard]] virtual Hints hints() const { return {}; }
};

inline float in_seconds(Duration time) { return std::chrono::duration<float>{time}.count(); }

}  // namespace arcade
