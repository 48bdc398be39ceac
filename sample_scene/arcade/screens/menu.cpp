#include "screens/menu.hpp"

namespace arcade {

bool Menu::handle(Key key) {
  const std::vector<Item> listed = items();
  if (key == Key::up) {
    cursor_ = (cursor_ + listed.size() - 1) % listed.size();
  } else if (key == Key::down) {
    cursor_ = (cursor_ + 1) % listed.size();
  } else if (key == Key::accept) {
    send(listed[cursor_].event);
  } else {
    return false;
  }
  return true;
}

Hints Menu::hints() const { return {{"Arrows", "choose"}, {"Enter", "pick"}, {"Esc", "back"}}; }

void Menu::draw_items(const Canvas& canvas, float y) const {
  std::size_t row = 0;
  for (const Item& item : items()) {
    draw_item(canvas, item.label, y, row++ == cursor_);
    y += item_height;
  }
}

// [modal]
Task Menu::until_quit(std::string question) {
  while (true) {
    co_await next("quit");
    Outcome answer = co_await sceneflow::modal<Confirm>(*this, question);
    if (!answer.ok() || *answer.value<bool>()) co_return answer;
  }
}

Task Confirm::run() {
  const sceneflow::Winner answer = co_await any(next("yes"), next("no"));
  co_return success(answer.index == 0);
}
// [/modal]

void Confirm::draw(const Canvas& canvas) const {
  draw_panel(canvas, {440, 260}, colour::gold);
  draw_heading(canvas, question_, 290, 3, colour::gold);
  draw_items(canvas, 376);
}

bool Confirm::handle(Key key) {
  if (key == Key::back) send("no");
  Menu::handle(key);
  return true;  // no key gets past a dialog
}

std::vector<Menu::Item> Confirm::items() const { return {{"No", "no"}, {"Yes", "yes"}}; }

}  // namespace arcade
