#include "stages/initialize.hpp"

#include <algorithm>

#include "rules/best_score.hpp"

namespace arcade {

/// Tries a load three times before it gives up.
class Load : public Command {
 public:
  explicit Load(Loading& loading) : loading_(loading) {}

  Task run() override {
    for (loading_ = {loading_.file, 0, 1};; ++loading_.attempt) {
      Outcome outcome = co_await load(controller().asset_folder / loading_.file);
      report(outcome.ok() ? 1 : 0);
      if (outcome.ok() || loading_.attempt == 3) co_return outcome;
      co_await wait(250ms);
    }
  }

 protected:
  virtual Task load(std::filesystem::path file) = 0;

  void report(float done) { loading_.done = done; }

  /// Spreads a file over frames, as an engine does with work that must stay on the main thread.
  Task stream(std::filesystem::path file, Outcome (&add_line)(Assets&, const Line&)) {
    const Outcome read = read_lines(file);
    if (!read.ok()) co_return read;
    const Lines& lines = *read.value<Lines>();
    for (const Line& line : lines) {
      co_await next_frame();
      Outcome added = add_line(controller().assets, line);
      if (!added.ok()) co_return added;
      report(loading_.done + 1 / static_cast<float>(lines.size() + 1));
    }
    co_return success();
  }

 private:
  Loading& loading_;
};

struct LoadSprites : Load {
  using Load::Load;

  Task load(std::filesystem::path file) override {
    const auto decode = [file] { return read_sprites(file); };
    Outcome decoded = co_await offload(controller().workers, decode);
    if (decoded.ok()) controller().assets.sprites = std::move(*decoded.value<Sprites>());
    co_return decoded;
  }
};

struct LoadWaves : Load {
  using Load::Load;

  Task load(std::filesystem::path file) override {
    controller().assets.waves.clear();
    return stream(std::move(file), add_wave);
  }
};

struct LoadTips : Load {
  using Load::Load;

  Task load(std::filesystem::path file) override {
    controller().assets.tips.clear();
    return stream(std::move(file), add_tip);
  }
};

Task Initialize::run() {
  Game& game = controller();
  game.problem.clear();
  game.saved_best = read_best(game.best_file);
  game.best = std::max(game.best, game.saved_best);

  const auto sprites = spawn<LoadSprites>(game.loads[0]);
  const auto waves = spawn<LoadWaves>(game.loads[1]);
  const auto tips = spawn<LoadTips>(game.loads[2]);
  Outcome outcome = co_await with_timeout(5s, all(sprites, waves, tips));
  if (outcome.code() != sceneflow::Errc::timed_out) co_return outcome;

  const Loading& slowest = *std::ranges::min_element(game.loads, {}, &Loading::done);
  co_return fault(outcome.code(), std::string{slowest.file} + " did not load within 5 s");
}

}  // namespace arcade
