#pragma once

#include "screens/screen.hpp"
#include "view/set.hpp"

namespace arcade {

/// The cutscene. Its steps let it be saved in any frame, and skipped as far as its choice.
class Opening : public Command, public Screen {
 public:
  Task run() override;
  void draw(const Canvas& canvas) const override;
  [[nodiscard]] Hints hints() const override { return {{"Enter/click", "go on"}, {"Esc", "skip"}}; }

  [[nodiscard]] const Set& set() const { return *set_; }
  [[nodiscard]] const Speech& speech() const { return speech_; }

 private:
  Async<> glide(std::string_view name, float& value, float to, Duration length);
  Async<> say(const Actor& actor, std::string_view line);
  Async<bool> wants_a_life();

  Set* set_ = nullptr;
  Speech speech_;
};

inline const auto story_is_told =
    named("story is told", [](Game& game) { return game.story.told; });
inline const auto begin_story = named("begin story", [](Game& game) { game.story = {}; });
inline const auto end_story = named("end story", [](Game& game) {
  game.story.told = true;
  game.story.bookmark.clear();
});

}  // namespace arcade
