#pragma once

#include <memory>
#include <string>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/machine_ref.hpp>

namespace sceneflow {

/// Writes down what a live machine receives (events, frame times, pauses, a stop) as a script that
/// `testing::Harness::replay` plays back. Make it before the machine starts. It may outlive it.
class SCENEFLOW_API Recorder {
 public:
  /// Begins to listen.
  explicit Recorder(const MachineRef& machine);
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// All that has happened so far. An `expect` follows each step that changed the active states, so
  /// a replay that departs says where.
  [[nodiscard]] std::string script() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace sceneflow
