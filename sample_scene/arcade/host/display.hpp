#pragma once

#include <filesystem>
#include <memory>

#include "rules/vec.hpp"

struct ImGuiContext;
struct SDL_Renderer;
struct SDL_Surface;
struct SDL_Texture;
struct SDL_Window;
union SDL_Event;

namespace arcade {

/// A window or a picture in memory, and Dear ImGui to draw on it. Nothing here is about Sceneflow:
/// it stands for what an engine already has. A failure is a `std::runtime_error`.
class Display {
 public:
  enum class Target : unsigned char { window, memory };

  /// Starts SDL's video, if a window would be seen. Ask before making one.
  static bool available();

  Display(Target target, Vec size);

  /// Hands the mouse to ImGui.
  void take(const SDL_Event& event);

  /// Gives the size that there is to draw on.
  Vec begin_frame(float seconds);
  void end_frame();

  /// Writes the last frame of a picture in memory.
  void save_png(const std::filesystem::path& file) const;

 private:
  template <class T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  void load_font();

  Owned<SDL_Window> window_;
  Owned<SDL_Surface> surface_;
  Owned<SDL_Renderer> renderer_;
  Owned<SDL_Texture> font_;
  Owned<ImGuiContext> imgui_;
  bool clicked_ = false;  // since the last frame, even if the button is up again
};

}  // namespace arcade
