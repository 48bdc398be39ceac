#include <chrono>
#include <sstream>

#include <gmock/gmock.h>

#include <sceneflow/diagram.hpp>
#include <sceneflow/flow_builder.hpp>

#include "diagram/uncovered.hpp"

namespace diagram_test {
namespace {

using namespace std::chrono_literals;
using sceneflow::Args;
using sceneflow::named;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Game {};
struct Play : sceneflow::Command<Game> {};
struct Fade : sceneflow::Command<Game> {};
using Builder = sceneflow::FlowBuilder<Game>;

bool never(Game& /*game*/) { return false; }

/// The lines that hold `part`, without their indentation.
std::vector<std::string> lines_with(const std::string& text, std::string_view part) {
  std::vector<std::string> found;
  std::istringstream lines{text};
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.find(part) != std::string::npos) found.push_back(line);
  }
  return found;
}

sceneflow::Flow<Game> level() {
  Builder scene;
  auto level = scene.state("level").with<Fade>().then("over");
  auto play = level.state<Play>("play").on_enter(named("hud", never)).defer("save");
  play.on_success().via<Fade>().to("won").on_fault("over");
  play.on("hit").when(named("dead", never)).act(never).to("over");
  play.after(90s).to("won").on("pause").push("paused");
  level.state("paused").on("pause").pop();
  level.state("won").final();
  level.history("last", sceneflow::deep);
  scene.state("over").final();
  scene.on("load").to("last");
  return scene.build().value();
}

TEST(Mermaid, ShowsNestingCommandsGuardsDelaysAndTheKindOfEachRoute) {
  const std::string text = to_mermaid(level());
  EXPECT_EQ(text.substr(0, text.find("  classDef")), R"x(flowchart TB
  %%{init: {"flowchart": {"curve": "linear", "wrappingWidth": 480}}}%%
  start0((" ")):::start
  any0("<i>any state</i>"):::dashed
  subgraph s1["<b>level</b> #183; with Fade"]
    direction TB
    start1((" ")):::start
    s2("<b>play</b><br>run Play<br>enter / hud<br>defer save"):::state
    s3("<b>paused</b><br>pause (pop)"):::state
    s4("<b>won</b>"):::final
    s5(["<b>H#42;</b> last"]):::state
  end
  s6("<b>over</b>"):::final
  start0 --> s1
  any0 -->|"load"| s5
  start1 --> s2
  s1 -->|"then"| s6
  s2 -->|"success via Fade"| s4
  s2 -->|"fault"| s6
  s2 -->|"hit [dead]<br>/ action"| s6
  s2 -.->|"after 90s"| s4
  s2 ==>|"pause (push)"| s3
  linkStyle 4 stroke:#1a7f37
  linkStyle 5 stroke:#cf222e
  linkStyle 1,6,8 stroke:#0b5cc4
  linkStyle 7 stroke:#8250df
  class s1 frame
)x");
}

TEST(Mermaid, JoinsTheLoopsOfAStateSinceItDrawsOnlyOne) {
  Builder scene;
  scene.state("a").on("x").to("a").on("y").to("a");
  EXPECT_THAT(lines_with(to_mermaid(scene.build().value()), "|"),
              ElementsAre(R"(s1 -->|"x<br>y"| s1)"));
}

TEST(Dot, TellsRoutesApartAndCutsArrowsAtFrames) {
  EXPECT_THAT(
      lines_with(to_dot(level()), " -> "),
      ElementsAre(
          R"(start0 -> start1 [color="#1f2937" lhead=cluster_s1 minlen=2])",
          R"(any0 -> s5 [color="#0b5cc4" fontcolor="#0b5cc4" label=< load <br/>>])",
          R"(start1 -> s2 [color="#1f2937"])",
          R"(s4 -> s6 [color="#57606a" fontcolor="#57606a" label=< then <br/>> ltail=cluster_s1 minlen=2])",
          R"(s2 -> s4 [color="#1a7f37" fontcolor="#1a7f37" label=< success via Fade <br/>>])",
          R"(s2 -> s6 [color="#cf222e" fontcolor="#cf222e" label=< fault <br/>>])",
          R"(s2 -> s6 [color="#0b5cc4" fontcolor="#0b5cc4" label=< hit [dead] <br/> / action <br/>>])",
          R"(s2 -> s4 [color="#8250df" fontcolor="#8250df" label=< after 90s <br/>> style=dashed])",
          R"(s2 -> s3 [color="#0b5cc4" fontcolor="#0b5cc4" label=< pause (push) <br/>> penwidth=2.2])"));
}

TEST(Diagram, AnArrowBetweenAFrameAndItsInsideGetsANodeThere) {
  Builder scene;
  auto hero = scene.parallel("hero").on("reset").to("hero").on("land").to("standing");
  hero.state("legs").state("standing").on("trip").to("legs");
  hero.state("gun");
  const auto flow = scene.build().value();
  EXPECT_THAT(lines_with(to_mermaid(flow), "|"),
              ElementsAre(R"(any1 -->|"reset"| start1)", R"(any1 -->|"land"| s3)",
                          R"(s3 -->|"trip"| start2)"));
  EXPECT_THAT(lines_with(to_mermaid(flow), "class s"),
              ElementsAre("class s1 frame", "class s2 dashed"));
  EXPECT_THAT(to_dot(flow), HasSubstr("<b>hero</b> <i>(parallel)</i>"));
}

TEST(Diagram, AnyNameStaysText) {
  const std::string name = R"(a"<b>&\N --> `[x](y)` %% $$ direction LR 終)";
  Builder scene;
  scene.state(name).on(name).when(named("two\nlines", never)).to(name);
  const auto flow = scene.build().value();
  const std::string dot = R"(a&quot;&lt;b&gt;&amp;\\N --&gt; `[x](y)` %% $$ direction LR 終)";
  EXPECT_EQ(lines_with(to_dot(flow), dot).size(), 2U);
  const std::string mermaid =
      "a#34;#60;b#62;#38;#92;N #45;#45;#62; #96;[x]#40;y)#96; #37;#37; #36;#8288;#36; "
      "direction#32;LR 終";
  EXPECT_THAT(lines_with(to_mermaid(flow), "終"),
              ElementsAre("s1(\"<b>" + mermaid + "</b>\"):::state",
                          "s1 -->|\"" + mermaid + "<br>[two␊lines]\"| s1"));
}

struct Tuned : sceneflow::Command<Game> {
  explicit Tuned(const Args& /*args*/) {}
};

TEST(Diagram, ShowsTheArgsOfEachKindOfCommand) {
  Builder scene;
  auto fight = scene.state<Tuned>(
      "fight",
      Args{{"lives", 3}, {"boss", {{"name", "Ogre, the elder"}}}, {"waves", Args::list({2, 5})}});
  fight.with<Tuned>(Args{"theme.ogg"}).with<Fade>();
  fight.on("quit").via<Tuned>(Args{{"fade", 250ms}}).to("fight");
  const std::string dot = to_dot(scene.build().value());
  for (const char* line : {">run Tuned {lives: 3,<", ">boss: {name: &quot;Ogre, the elder&quot;},<",
                           ">waves: [2, 5]}<", ">with Tuned theme.ogg, Fade<",
                           "< quit via Tuned <br/> {fade: 250ms} <br/>>"}) {
    EXPECT_THAT(dot, HasSubstr(line));
  }
}

TEST(Diagram, ArgsStayTextAndLongOnesAreCut) {
  Builder scene;
  scene.state<Tuned>("a", Args{{"<b>", "\"]\n`x`"}});
  scene.state<Tuned>("b", Args{std::string(59, 'x') + "éé"});
  scene.state<Tuned>("c", Args::list(std::vector<Args>(1000, 7)));
  const auto flow = scene.build().value();
  EXPECT_THAT(to_dot(flow), HasSubstr(">run Tuned {&lt;b&gt;: &quot;&quot;]␊`x`&quot;}<"));
  EXPECT_THAT(to_mermaid(flow),
              HasSubstr("run Tuned #123;#60;b#62;#58; #34;#34;]␊#96;x#96;#34;#125;\")"));
  EXPECT_THAT(to_dot(flow), HasSubstr("xxé...<"));
  EXPECT_THAT(to_dot(flow), HasSubstr("7, ...]<"));
}

TEST(Diagram, MarksWhatWasNotCovered) {
  const sceneflow::detail::Uncovered uncovered{{3}, {3, 7}};
  EXPECT_THAT(
      lines_with(draw_mermaid(level(), uncovered), "not covered"),
      ElementsAre(
          R"x(s3("<b>paused</b><br>pause (pop) (not covered)<br>(not covered)"):::uncovered)x",
          R"x(s2 -->|"fault<br>(not covered)"| s6)x"));
  EXPECT_THAT(lines_with(draw_dot(level(), uncovered), "#d9730d"),
              ElementsAre(testing::StartsWith("s3 ["), testing::StartsWith("s2 -> s6 [")));
  EXPECT_THAT(to_dot(level()), Not(HasSubstr("not covered")));
}

}  // namespace
}  // namespace diagram_test
