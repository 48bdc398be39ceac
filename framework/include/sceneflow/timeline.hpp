#pragma once

// A run as a picture of time. Link `sceneflow::files`.

#include <cstddef>
#include <memory>
#include <string>

#include <sceneflow/machine_ref.hpp>

namespace sceneflow {

/// Records what a machine does for as long as this object lives: states and commands as nested
/// slices, and events and faults as marks. Inner flows too. It may outlive the machine and its
/// loop.
class Timeline {
 public:
  /// What is running already begins now. It keeps the newest `most_events` beginnings, ends and
  /// marks, and the beginnings of the slices that reach into those. Zero is refused.
  explicit Timeline(const MachineRef& machine, std::size_t most_events = 100'000);
  Timeline(Timeline&& other) noexcept;
  Timeline& operator=(Timeline&& other) noexcept;
  ~Timeline();

  /// The run so far in the Trace Event format, which Perfetto opens. Times are the loop's, and what
  /// is still running ends now. A byte of a name that is not UTF-8 becomes U+FFFD.
  [[nodiscard]] std::string json() const;

 private:
  struct Recording;
  std::unique_ptr<Recording> recording_;
};

}  // namespace sceneflow
