#pragma once

#include <sceneflow/scripts.hpp>

#include "screens/screen.hpp"

namespace arcade {

// [cross_fade]
/// As an `overlap`, it keeps the scenery that was left for as long as it runs.
struct CrossFade : Command {
  Task run() override {
    co_await sceneflow::tween(*this, 400ms, [this](double t) { progress = static_cast<float>(t); });
    co_return success();
  }

  void on_pause() override { finish(success()); }  // or a dialog would open half seen

  float progress = 0;
};
// [/cross_fade]

}  // namespace arcade
