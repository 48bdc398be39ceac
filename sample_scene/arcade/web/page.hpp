#pragma once

#include <cstddef>
#include <cstdint>

// All that passes between the game and its page. arcade.d.ts says the same for JavaScript.

extern "C" {

// The page's, by way of imports.js. A text is UTF-8.
void page_box(float x, float y, float width, float height, std::uint32_t rgb, float alpha);
void page_text(const char* text, std::size_t size, float x, float y, float letter_width,
               float letter_height, std::uint32_t rgb, float alpha);
void page_begin_clip(float x, float y, float width, float height);
void page_end_clip();

/// The states have changed: `page_state` names each, from the outermost, and `page_show` follows.
void page_state(const char* name, std::size_t size, bool is_suspended);
void page_show();

/// The flow has ended. `problem` is empty if all went well.
void page_end(const char* problem, std::size_t size);

// The game's. It keeps its files in /data.
void arcade_start(std::uint32_t seed);
/// `key` is an `arcade::Key`.
void arcade_press(int key);
/// Gives whether the game goes on.
bool arcade_frame(float seconds, float steering_x, float steering_y);
}
