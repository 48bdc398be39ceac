#pragma once

#include <boost/signals2/signal.hpp>

#include <sceneflow/command.hpp>

namespace mine {

class Mine {
 public:
  void add_gold(int amount);

  boost::signals2::signal<void(int gold)> gold_changed;

 private:
  int gold_ = 0;
};

/// The first stage. A shift of digging follows, and then `Ascend`.
struct Descend : sceneflow::Command<Mine> {
  sceneflow::Task run() override;
};

/// The last stage. The game may apply it early.
struct Ascend : sceneflow::Command<Mine> {
  sceneflow::Task run() override;
};

/// The game executes it when the player lights a fuse.
struct Blast : sceneflow::Command<Mine> {
  sceneflow::Task run() override;
};

}  // namespace mine
