// After a restore the script runs from its top, and passes over the steps that it had finished.
// What stands between the steps runs again, and so puts the actors back where they were. Only the
// reward, which must not come twice, is in the game's own save.

#include "screens/opening.hpp"

#include <cmath>

#include <sceneflow/scripts.hpp>

#include "screens/menu.hpp"

namespace arcade {
namespace {

using sceneflow::skipped, sceneflow::step, sceneflow::tween;

struct Scenery : Screen {
  void draw(const Canvas& canvas) const override { draw_set(canvas, set); }

  Set set;
};

struct Offer : Menu {
  void draw(const Canvas& canvas) const override { draw_items(canvas, 540); }
  [[nodiscard]] Hints hints() const override { return {{"Arrows", "choose"}, {"Enter", "pick"}}; }
  [[nodiscard]] std::vector<Item> items() const override {
    return {{"A spare life", "take.life"}, {"A hundred points", "take.points"}};
  }
};

}  // namespace

Task Opening::run() {
  Story& story = controller().story;
  Set& set = provide<Scenery>().set;
  set_ = &set;

  co_await glide("enter", set.pip.x, 300, 1500ms);
  co_await say(set.pip, "An empty tank and an empty purse. But what is that glint out there?");
  co_await all(glide("pan", set.camera, 800, 2500ms), glide("follow", set.pip.x, 1010, 3s));
  co_await glide("loom", set.maw.x, 1330, 600ms);
  co_await say(set.maw, "That is my hoard, little saucer. Nobody has ever left with a coin of it.");
  co_await say(set.pip, "Give me sixty seconds.");

  const bool life = co_await step(*this, "offer", [&] { return wants_a_life(); });
  set.gift = life ? "heart" : "coin";
  co_await glide("throw", set.gift_flown, 1, 900ms);
  co_await step(*this, "reward", [&] { life ? story.spare_lives += 1 : story.head_start += 100; });

  co_await say(set.maw, life ? "Wise. You will need it." : "Greedy. We shall get along.");
  set.gift = {};
  co_await all(glide("flee", set.maw.x, 1900, 1s), glide("chase", set.pip.x, 1700, 1200ms));
  co_return success();
}

Async<> Opening::glide(std::string_view name, float& value, float to, Duration length) {
  const float from = value;
  const auto ease = [&](double t) {
    value = std::lerp(from, to, static_cast<float>(t * t * (3 - 2 * t)));
  };
  co_await step(*this, name, [&] { return tween(*this, length, ease); });
  value = to;
}

/// Types the line out, and waits until it has been read. A click cuts either short.
Async<> Opening::say(const Actor& actor, std::string_view line) {
  speech_ = {&actor, line, 0};
  const auto type = [this](double t) { speech_.typed = static_cast<float>(t); };
  co_await step(*this, "type", [&] {
    return any(tween(*this, 25ms * line.size(), type), next("accept"), skipped(*this));
  });
  speech_.typed = 1;
  co_await step(*this, "read", [&] { return any(next("accept"), skipped(*this)); });
  speech_ = {};
}

/// Nothing here gives way to a skip, so a skip stops here.
Async<bool> Opening::wants_a_life() {
  speech_ = {&set_->maw, "Ha! Then have a gift. Which will it be?", 1};
  spawn<Offer>();  // it ends with the step
  const sceneflow::Winner taken = co_await any(next("take.life"), next("take.points"));
  speech_ = {};
  co_return taken.index == 0;
}

void Opening::draw(const Canvas& canvas) const { draw_speech(canvas, speech_); }

}  // namespace arcade
