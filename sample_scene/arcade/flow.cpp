// The whole game, stage by stage. The keys arrive as the events "accept", "back" and "quit", and
// the window's close button as "close".

#include "flow.hpp"

#include <sceneflow/flow_builder.hpp>

#include "stages/fade.hpp"
#include "stages/initialize.hpp"
#include "stages/over.hpp"
#include "stages/play.hpp"

namespace arcade {

sceneflow::Flow<Game> make_flow() {
  // [flow]
  sceneflow::FlowBuilder<Game> scene{"arcade"};
  scene.on("close").to("closing");
  scene.on_fault("failed");

  auto initialize = scene.state<Initialize>("initialize").on_fault("failed");
  initialize.on_success().via<FadeOut>().to("title");

  auto failed = scene.state("failed").on_enter(note_problem);
  failed.on("accept").to("initialize");
  failed.on("back").to("closing");

  auto title = scene.state("title");
  title.on("accept").via<FadeOut>().to("round");
  title.on("back").to("closing");

  auto round = scene.state("round").on_enter(begin_round).on_exit(keep_best);
  round.state<Countdown>("countdown").on_success("play");

  auto play = round.state<Play>("play").on_success("outro");
  play.after(round_length).act(award_bonus).to("outro");
  play.on("back").push("paused");

  auto paused = round.state("paused");
  paused.on("back").pop();
  paused.on("quit").push("confirm");

  auto confirm = round.state("confirm");
  confirm.on("back").pop();
  confirm.on("accept").via<FadeOut>().to("over");

  round.state<Outro>("outro").on_success().via<FadeOut>().to("over");

  auto over = scene.state("over");
  auto saving = over.state<SaveBest>("saving").defer("close").on_success("results");
  saving.on_fault().act(note_problem).to("results");

  auto results = over.state("results");
  results.on("accept").via<FadeOut>().to("round");
  results.on("back").via<FadeOut>().to("title");

  scene.state<SaveBest>("closing").final();  // for a window that is closed in mid-round
  // [/flow]
  return scene.build().value();
}

}  // namespace arcade
