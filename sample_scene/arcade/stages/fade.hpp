#pragma once

#include "stages/stage.hpp"

namespace arcade {

/// Holds a transition back until the screen is dark. However it ends, the light comes back.
struct FadeOut : Command {
  Task run() override {
    controller().curtain.lower(now());
    co_await wait(Curtain::travel);
    co_return success();
  }

  void on_stop(RunStatus /*status*/) override { controller().curtain.raise(now()); }
};

}  // namespace arcade
