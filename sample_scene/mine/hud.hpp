#pragma once

#include <string>
#include <vector>

#include <boost/signals2/connection.hpp>

#include <sceneflow/machine_ref.hpp>

#include "mine.hpp"

namespace mine {

/// Follows a scene that knows nothing of it. Make it before the scene starts.
class Hud {
 public:
  Hud(const sceneflow::MachineRef& machine, Mine& mine);
  Hud(const Hud&) = delete;  // the slots point at this object
  Hud& operator=(const Hud&) = delete;

  [[nodiscard]] std::string text() const;

 private:
  std::string stage_;
  int gold_ = 0;
  int fuses_ = 0;
  std::vector<boost::signals2::scoped_connection> connections_;
};

}  // namespace mine
