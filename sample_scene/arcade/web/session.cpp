// How a page embeds Sceneflow. The browser owns the main loop, and calls in once a frame.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <sceneflow/sceneflow.hpp>

#include "flow.hpp"
#include "screens/stack.hpp"
#include "web/page.hpp"

namespace arcade {
namespace {

constexpr std::string_view story_file = "/data/arcade-story.txt";

void complain(const Outcome& outcome) {
  if (outcome.ok()) return;
  static_cast<void>(std::fprintf(stderr, "arcade: %s\n", std::string{outcome.reason()}.c_str()));
}

/// One run of the flow, from its start to its end.
class Session {
 public:
  explicit Session(std::uint64_t seed) : machine_(loop_, make_flow(), game_, {.seed = seed}) {
    game_.asset_folder = "/assets";
    game_.best_file = "/data/arcade-best.txt";
    game_.has_inspector = false;
    game_.galaxy_stars = 1'000'000;  // the page stands still while they are baked

    // [workers]
    // There are no threads, so slow work waits for the start of the next frame.
    game_.workers.execute = [this](std::function<void()> job) { jobs_.push_back(std::move(job)); };
    // [/workers]

    Outcome read = read_story(story_file);
    complain(read);
    game_.story = read.take<Story>().value_or(Story{});
    machine_.start();
  }

  void offer(Key key) { press(machine_, key); }

  // [frame]
  bool frame(std::chrono::duration<float> elapsed, Vec steering) {
    for (const auto& job : std::exchange(jobs_, {})) job();
    game_.steering = steering;
    loop_.advance(std::min<std::chrono::duration<float>>(elapsed, 50ms));  // a hidden tab stalls
    draw_game(game_, machine_, screen_size);
    report_changes();
    return !machine_.finished();
  }
  // [/frame]

 private:
  struct State {
    std::string_view name;
    bool is_suspended;

    bool operator==(const State&) const = default;
  };

  void report_changes() {
    std::vector<State> states;
    for (const auto name : machine_.finished() ? machine_.active() : machine_.stack()) {
      states.push_back({name, machine_.is_suspended(name)});
    }
    if (states != shown_) {
      shown_ = std::move(states);
      complain(write_story(story_file, game_.story));
      for (const auto& [name, is_suspended] : shown_) {
        page_state(name.data(), name.size(), is_suspended);
      }
      page_show();
    }
    if (machine_.finished()) {
      const std::string problem{machine_.outcome()->reason()};
      page_end(problem.data(), problem.size());
    }
  }

  Game game_;
  sceneflow::Loop loop_;
  std::vector<std::function<void()>> jobs_;
  sceneflow::StateMachine<Game> machine_;
  std::vector<State> shown_;
};

std::optional<Session> session;

}  // namespace
}  // namespace arcade

void arcade_start(std::uint32_t seed) { arcade::session.emplace(seed); }

void arcade_press(int key) { arcade::session->offer(static_cast<arcade::Key>(key)); }

bool arcade_frame(float seconds, float steering_x, float steering_y) {
  return arcade::session->frame(std::chrono::duration<float>{seconds}, {steering_x, steering_y});
}
