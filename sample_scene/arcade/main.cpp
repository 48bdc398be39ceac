// Star Purse, a small arcade game. Begin with flow.cpp, then screens/stack.cpp and host/window.cpp.
//
//   screens/ the commands that the flow runs, and what they show
//   rules/   the world, the level, and the files
//   view/    the drawing, which only reads
//   host/    what an engine would bring: main loops, a window, input
//   web/     the same for a browser

#include <exception>
#include <iostream>
#include <random>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <sceneflow/diagram.hpp>

#include "flow.hpp"
#include "host/display.hpp"
#include "host/host.hpp"
#include "host/options.hpp"
#include "rules/storage.hpp"

namespace {

/// Keeps the story from one start to the next.
sceneflow::Outcome play_by_hand(arcade::Game& game, std::uint64_t seed) {
  const auto file = arcade::data_folder() / "arcade-story.txt";
  sceneflow::Outcome read = arcade::read_story(file);
  if (!read.ok()) std::cerr << "arcade: " << read.reason() << '\n';
  game.story = read.take<arcade::Story>().value_or(arcade::Story{});

  const sceneflow::Outcome played = play_in_window(game, seed);
  const sceneflow::Outcome written = write_story(file, game.story);
  return played.ok() ? written : played;
}

sceneflow::Outcome play(const arcade::Options& options) {
  arcade::Game game;
  boost::asio::thread_pool pool{2};
  game.workers.execute = [&pool](std::function<void()> job) { post(pool, std::move(job)); };
  game.asset_folder = options.assets;

  if (!options.autoplay && arcade::Display::available()) {
    game.best_file = arcade::data_folder() / "arcade-best.txt";
    return play_by_hand(game, options.seed.value_or(std::random_device{}()));
  }
  if (!options.autoplay) std::cout << "There is no display, so a pilot plays.\n\n";
  game.best_file = arcade::data_folder() / "arcade-pilot-best.txt";  // not the player's to beat
  return autoplay(game, options.seed.value_or(0), options.screenshot);
}

}  // namespace

int main(int argc, char** argv) try {
  const arcade::Options options = arcade::parse_options({argv + 1, argv + argc});
  if (options.help) {
    std::cout << arcade::usage;
  } else if (options.dot) {
    std::cout << sceneflow::to_dot(arcade::make_flow());
  } else if (const sceneflow::Outcome outcome = play(options); !outcome.ok()) {
    std::cerr << "arcade: " << outcome.reason() << '\n';
    return 1;
  }
} catch (const std::exception& error) {
  std::cerr << "arcade: " << error.what() << '\n';
  return 2;
}
