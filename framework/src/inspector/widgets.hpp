#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <imgui.h>

#include <sceneflow/duration.hpp>

// Names and reasons are the game's own text. These show it as it is, where ImGui would take "%" for
// a format and "##" for the end of a label.

namespace sceneflow::detail::widgets {

/// What a click asks for. It runs after the drawing, since it may invalidate the view.
using Request = std::function<void()>;

/// Each is legible in ImGui's dark and light styles.
enum class Tone : unsigned char { plain, dim, good, held, leaving, bad };

void text(std::string_view words, Tone tone = Tone::plain);
void wrapped_text(std::string_view words, Tone tone = Tone::plain);

bool button(std::string_view label);

/// Begins a table's row with a node of a tree. If that is open, `ImGui::TreePop` must follow.
bool tree_row(const void* id, std::string_view label, Tone tone, bool leaf);

/// Such as "12.3s".
std::string seconds_text(Duration time, int decimals = 1);

/// The width of that many digits in the present font.
float letters(float count);

}  // namespace sceneflow::detail::widgets
