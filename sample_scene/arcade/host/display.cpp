#include "host/display.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <utility>

#include <imgui.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include "host/sdl.hpp"

namespace arcade {
namespace {

template <class T>
T* checked(T* made) {
  if (made == nullptr) throw std::runtime_error{std::string{"SDL: "} + SDL_GetError()};
  return made;
}

/// Debian's ImGui comes without its back end for SDL's renderer, and this is all that it takes.
void render(SDL_Renderer* renderer, SDL_Texture* font, const ImDrawList& list) {
  for (const ImDrawCmd& command : list.CmdBuffer) {
    if (command.ElemCount == 0) continue;
    const ImVec4 clip = command.ClipRect;
    const SDL_Rect area{static_cast<int>(clip.x), static_cast<int>(clip.y),
                        static_cast<int>(clip.z - clip.x), static_cast<int>(clip.w - clip.y)};
    if (area.w <= 0 || area.h <= 0) continue;
    SDL_RenderSetClipRect(renderer, &area);

    const ImDrawVert& first = list.VtxBuffer.Data[command.VtxOffset];
    constexpr int stride = sizeof(ImDrawVert);
    SDL_RenderGeometryRaw(renderer, font, &first.pos.x, stride,
                          reinterpret_cast<const SDL_Color*>(&first.col), stride, &first.uv.x,
                          stride, list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                          list.IdxBuffer.Data + command.IdxOffset,
                          static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
  }
  SDL_RenderSetClipRect(renderer, nullptr);
}

void choose_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.AntiAliasedLinesUseTex = false;  // that needs a smoothed texture, and the font is blocky
  style.WindowBorderSize = 0;
  style.ScrollbarRounding = 0;
  style.WindowPadding = {10, 8};
  style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.08F, 0.15F, 1};
  style.Colors[ImGuiCol_TitleBg] = style.Colors[ImGuiCol_TitleBgActive] = {0.22F, 0.27F, 0.48F, 1};
  style.Colors[ImGuiCol_Header] = {0.13F, 0.16F, 0.31F, 1};
  style.Colors[ImGuiCol_TextDisabled] = {0.5F, 0.54F, 0.7F, 1};
}

}  // namespace

bool Display::available() {
#ifdef __linux__  // where SDL's search for a display prints errors if there is none
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER")) return false;
#endif
  const std::string driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "dummy";
  if (driver == "dummy" || driver == "offscreen") {
    SDL_Quit();  // or it would keep Ctrl-C for itself
    return false;
  }
  std::atexit(SDL_Quit);
  return true;
}

Display::Display(Target target, Vec size)
    : window_(nullptr, SDL_DestroyWindow),
      surface_(nullptr, SDL_FreeSurface),
      renderer_(nullptr, SDL_DestroyRenderer),
      font_(nullptr, SDL_DestroyTexture),
      imgui_(ImGui::CreateContext(), ImGui::DestroyContext) {
  const auto width = static_cast<int>(size.x);
  const auto height = static_cast<int>(size.y);
  if (target == Target::window) {
    window_.reset(
        checked(SDL_CreateWindow("Star Purse", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 width, height, SDL_WINDOW_RESIZABLE)));
    SDL_SetWindowMinimumSize(window_.get(), width, height);
    renderer_.reset(checked(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC)));
  } else {
    surface_.reset(
        checked(SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32)));
    renderer_.reset(checked(SDL_CreateSoftwareRenderer(surface_.get())));
  }
  SDL_SetRenderDrawBlendMode(renderer_.get(), SDL_BLENDMODE_BLEND);
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  choose_style();
  load_font();
}

void Display::load_font() {
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  font_.reset(checked(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32,
                                        SDL_TEXTUREACCESS_STATIC, width, height)));
  SDL_UpdateTexture(font_.get(), nullptr, pixels, 4 * width);
  SDL_SetTextureBlendMode(font_.get(), SDL_BLENDMODE_BLEND);
}

void Display::take(const SDL_Event& event) {
  if (event.type == SDL_MOUSEWHEEL) ImGui::GetIO().MouseWheel += static_cast<float>(event.wheel.y);
  if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) clicked_ = true;
}

Vec Display::begin_frame(float seconds) {
  ImGuiIO& io = ImGui::GetIO();
  int x = 0;
  int y = 0;
  if (window_) {
    const bool held = (SDL_GetMouseState(&x, &y) & SDL_BUTTON_LMASK) != 0;
    io.MouseDown[0] = std::exchange(clicked_, false) || held;
    io.MousePos = {static_cast<float>(x), static_cast<float>(y)};
  }
  SDL_GetRendererOutputSize(renderer_.get(), &x, &y);
  io.DisplaySize = {static_cast<float>(x), static_cast<float>(y)};
  io.DeltaTime = std::max(seconds, 1e-4F);
  ImGui::NewFrame();
  return {io.DisplaySize.x, io.DisplaySize.y};
}

void Display::end_frame() {
  ImGui::Render();
  SDL_SetRenderDrawColor(renderer_.get(), 10, 12, 26, 255);
  SDL_RenderClear(renderer_.get());
  const ImDrawData& frame = *ImGui::GetDrawData();
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    render(renderer_.get(), font_.get(), *frame.CmdLists[i]);
  }
  SDL_RenderPresent(renderer_.get());
}

void Display::save_png(const std::filesystem::path& file) const {
  const Owned<SDL_Surface> opaque{
      checked(SDL_ConvertSurfaceFormat(surface_.get(), SDL_PIXELFORMAT_RGB24, 0)), SDL_FreeSurface};
  if (stbi_write_png(file.string().c_str(), opaque->w, opaque->h, 3, opaque->pixels,
                     opaque->pitch) == 0) {
    throw std::runtime_error{"cannot write " + file.string()};
  }
}

}  // namespace arcade
