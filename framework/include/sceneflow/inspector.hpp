#pragma once

#include <memory>

#include <sceneflow/machine_ref.hpp>

namespace sceneflow {

/// A Dear ImGui window that shows a machine's states, commands and recent transitions, and that can
/// pause, step and steer it. Link `sceneflow::inspector`.
///
/// It listens to the machine for as long as it lives, whether or not it is drawn; a machine without
/// one pays nothing. Its pause and its breakpoints end with it. It may outlive the machine.
class Inspector {
 public:
  /// Begins to listen. It does not need Dear ImGui until `draw`.
  explicit Inspector(const MachineRef& machine);
  Inspector(Inspector&& other) noexcept;
  Inspector& operator=(Inspector&& other) noexcept;
  ~Inspector();

  /// Call it between `ImGui::NewFrame` and `ImGui::Render`, on the loop's thread. The arguments are
  /// those of `ImGui::Begin`: give each machine's window a title of its own.
  void draw(const char* title = "Sceneflow", bool* open = nullptr);

 private:
  class Panel;
  std::unique_ptr<Panel> panel_;
};

}  // namespace sceneflow
