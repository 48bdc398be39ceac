#pragma once

#include <string>
#include <utility>
#include <vector>

#include "screens/screen.hpp"

namespace arcade {

/// A screen with items to pick from. Picking one sends its event.
class Menu : public Command, public Screen {
 public:
  bool handle(Key key) override;
  [[nodiscard]] Hints hints() const override;

 protected:
  struct Item {
    std::string label;
    std::string_view event;
  };

  [[nodiscard]] virtual std::vector<Item> items() const = 0;

  /// From the height `y` down.
  void draw_items(const Canvas& canvas, float y) const;

  /// Ends once the player has sent "quit" and has said yes to the question.
  Task until_quit(std::string question);

 private:
  std::size_t cursor_ = 0;
};

/// A dialog, to be run as a modal. It succeeds with whether the player said yes.
class Confirm : public Menu {
 public:
  explicit Confirm(std::string question) : question_(std::move(question)) {}

  Task run() override;
  void draw(const Canvas& canvas) const override;
  bool handle(Key key) override;

 private:
  [[nodiscard]] std::vector<Item> items() const override;

  std::string question_;
};

}  // namespace arcade
