#include <imgui.h>

#include <sceneflow/files.hpp>
#include <sceneflow/inspector.hpp>

#include "../game.hpp"

int main(int argc, char** argv) {
  require(argc == 2, "the argument is a flow file");
  sceneflow::Registry<Game> registry;
  registry.command<Play>("Play");
  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, sceneflow::load_flow(argv[1], registry).value(),
                                        game};
  machine.start();
  require(machine.is_in("play"), "the file's flow runs");

  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {800, 600};
  io.Fonts->Build();
  sceneflow::Inspector inspector{machine};
  for (int frame = 0; frame < 2; ++frame) {
    ImGui::NewFrame();
    inspector.draw();
    ImGui::Render();
  }
  require(ImGui::GetDrawData()->TotalVtxCount > 0, "the inspector draws in the game's frame");
  ImGui::DestroyContext();
}
