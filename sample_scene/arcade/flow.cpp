// The whole game, screen by screen. A key that no menu takes arrives as the event "accept" or
// "back", a menu sends its item's event, and the window's close button sends "close".

#include "flow.hpp"

#include <sceneflow/flow_builder.hpp>

#include "screens/cross_fade.hpp"
#include "screens/loading.hpp"
#include "screens/opening.hpp"
#include "screens/over.hpp"
#include "screens/pause.hpp"
#include "screens/round.hpp"
#include "screens/title.hpp"

namespace arcade {

sceneflow::Flow<Game> make_flow() {
  sceneflow::FlowBuilder<Game> scene{"arcade"};
  scene.on("close").to("closing");

  // A save that resumes the opening enters no state anew, but it needs the sprites too.
  auto game = scene.state<ReadFiles>("game").rebuild().on_fault("failed");
  game.state("start").on_success().when(story_is_told).to("title").on_success("opening");

  auto opening = game.state<Opening>("opening").on_enter(begin_story);
  opening.on("back").skip();
  opening.on_success().act(end_story).overlap<CrossFade>().to("title");

  auto title = game.state<Title>("title").on_success("closing");
  title.on("play").overlap<CrossFade>().to("loading");
  title.on("watch").overlap<CrossFade>().to("opening");

  game.state<LoadLevel>("loading").on_success().overlap<CrossFade>().to("round");

  auto round = game.state("round").with<OpenArena>().on_enter(begin_round).on_exit(keep_best);
  round.state<Countdown>("countdown").on_success("play");

  auto play = round.state<Play>("play").on_success("outro");
  play.after(round_length).act(award_bonus).to("outro");
  play.on("back").push("paused");

  auto paused = round.state<PauseMenu>("paused").on("back").pop().on("options").push("options");
  paused.on_success().overlap<CrossFade>().to("over");

  round.state<OptionsMenu>("options").on("back").pop().on("resume").pop_to("play");
  round.state<Outro>("outro").on_success().overlap<CrossFade>().to("over");

  auto over = game.state("over").with<ShowScore>();
  auto saving = over.state<SaveBest>("saving").defer("close").on_success("results");
  saving.on_fault().act(note_problem).to("results");

  auto results = over.state<Results>("results");
  results.on("accept").overlap<CrossFade>().to("loading");
  results.on("back").overlap<CrossFade>().to("title");

  auto failed = scene.state<Failed>("failed").on_enter(note_problem);
  failed.on("accept").to("game").on("back").to("closing");

  scene.state<SaveBest>("closing").final();  // for a window that is closed in mid-round
  return scene.build().value();
}

}  // namespace arcade
