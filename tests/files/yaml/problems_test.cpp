#include "files/support.hpp"

namespace yaml_problems_test {
namespace {

using namespace files_support;

/// The problems of a state's body, which begins on line 2 in column 6.
Lines problems_of_state(const std::string& body) {
  return problems_of("states:\n  a: " + body + "\n  b: {final: true}\n");
}

TEST(YamlProblems, ReadLikeACompilers) {
  const auto result = parse_flow("states:\n  play: {succes: over}\n  over: {then: paly}\n",
                                 stand_in_registry(), "scene.yaml");
  EXPECT_EQ(result.message(),
            "scene.yaml:2:10: error: a state has no key 'succes'; did you mean 'success'?\n"
            "    play: {succes: over}\n"
            "           ^\n"
            "scene.yaml:3:16: error: there is no state 'paly'; did you mean 'play'?\n"
            "    over: {then: paly}\n"
            "                 ^");
}

TEST(YamlProblems, AValueOfTheWrongKindNamesTheRightOne) {
  EXPECT_THAT(problems_of_state("b"), OnlyProblem("2:6: 'a' needs a map of the state's keys"));
  EXPECT_THAT(problems_of_state("{final: maybe}"),
              ElementsAre("2:14: 'final' needs true or false, not 'maybe'"));
  EXPECT_THAT(problems_of_state("{run: [A]}"),
              ElementsAre("2:12: 'run' needs a command's name, not a list"));
  EXPECT_THAT(problems_of_state("{on: b}"),
              OnlyProblem("2:11: 'on' needs a map from events to transitions"));
  EXPECT_THAT(problems_of_state("{on: {hit: }}"),
              ElementsAre("2:12: 'hit' needs a target, or {} to stay"));
  EXPECT_THAT(problems_of_state("{then: []}"),
              OnlyProblem("2:13: 'then' needs at least one transition"));
  EXPECT_THAT(problems_of_state("{then: {to: []}}"),
              ElementsAre("2:7: this transition needs at least one target"));
  EXPECT_THAT(problems_of_state("{then: {push: {}}}"),
              ElementsAre("2:20: 'push' needs a state's name, not a map"));
  EXPECT_THAT(problems_of_state("{then: {random: {b: x}}}"),
              OnlyProblem("2:26: a weight is a number"));
  EXPECT_THAT(problems_of_state("{states: {h: {history: true}, c: }}"),
              ElementsAre("2:29: 'history' needs 'shallow' or 'deep', not 'true'"));
}

TEST(YamlProblems, AMoveThatIsWrittenAsATargetGetsItsMap) {
  EXPECT_THAT(problems_of_state("{on: {x: pop, y: push b}}"),
              ElementsAre("2:15: there is no state 'pop'; for that move, write {pop: true}",
                          "2:23: there is no state 'push b'; for that move, write {push: b}"));
  EXPECT_THAT(problems_of("states: {a: {on: {x: back}}, back: {final: true}}"), ElementsAre());
}

TEST(YamlProblems, ADurationNeedsAUnit) {
  EXPECT_THAT(problems_of_state("{after: {60: b}}"),
              ElementsAre("2:15: a duration needs a unit: write 60s or 60ms"));
  EXPECT_THAT(problems_of_state("{after: {-1s: b}}"), OnlyProblem("2:15: '-1s' is not a duration"));
}

TEST(YamlProblems, KeysThatExcludeEachOtherAreRefused) {
  EXPECT_THAT(problems_of_state("{then: {to: b, pop: true}}"),
              OnlyProblem("2:21: 'pop' cannot stand beside 'to'"));
  EXPECT_THAT(problems_of_state("{run: A, flow: x.yaml}"),
              OnlyProblem("2:15: 'run' and 'flow' both"));
  EXPECT_THAT(problems_of_state("{args: {x: 1}}"), OnlyProblem("2:7: 'args' needs a command"));
  EXPECT_THAT(problems_of_state("{states: {c: }, regions: {d: }}"),
              OnlyProblem("2:22: a state has only one of"));
}

TEST(YamlProblems, ALaterVersionIsRefusedBeforeItsKeysAre) {
  EXPECT_THAT(
      problems_of("sceneflow: 3\nnovelty: x\nstates: {a: }"),
      ElementsAre("1:12: this release reads versions 1 and 2 of the format, and the file has '3'"));
}

TEST(YamlProblems, AFileThatIsNoFlowSaysWhatItHolds) {
  EXPECT_THAT(
      problems_of(""),
      ElementsAre("1:1: a flow file is a map with the key 'states', and this one holds nothing"));
  EXPECT_THAT(problems_of("- a"), ElementsAre(HasSubstr("this one holds a list")));
  EXPECT_THAT(problems_of("states:"), ElementsAre("1:1: a flow needs at least one state"));
}

TEST(YamlTraps, ADuplicateKeyIsRefused) {
  EXPECT_THAT(problems_of("states:\n  a: {then: b}\n  b:\n  a:\n"),
              ElementsAre("4:3: the key 'a' is already on line 2"));
}

TEST(YamlTraps, AnUnterminatedQuoteIsRefusedWhereItOpens) {
  EXPECT_THAT(problems_of("states:\n  a:\n    meta: \"Arena\n  b:\n"),
              ElementsAre("3:11: this quote is never closed"));
  EXPECT_THAT(problems_of("states:\n  a:\n    meta: &m 'it''s\n  b:\n"),
              ElementsAre("3:11: this quote is never closed"));
  EXPECT_THAT(problems_of("states:\n  a:\n    meta: \"Arena\n  b:\n    meta: \"Yard\"\n"),
              ElementsAre(HasSubstr("is the quote on line 3 never closed?")));
}

TEST(YamlTraps, NullAndTildeAreNamesWhereANameIsWanted) {
  const auto flow = parsed("states:\n  null:\n  ~: {on: {null: null, go: ~}}\n  NULL: ~\n").value();
  EXPECT_THAT(flow.states(), ElementsAre("null", "~", "NULL"));
  EXPECT_THAT(to_yaml(flow), HasSubstr(R"("~": {on: {"null": "null", go: "~"}})"));
  EXPECT_THAT(problems_of("states:\n  a:\n    on:\n      go:\n      null: a\n"),
              OnlyProblem("4:7: 'go' needs a target"));
}

TEST(YamlTraps, AMergeKeyMergesAndOwnKeysWin) {
  EXPECT_EQ(as_yaml("states:\n  a: &room {run: Room, then: b}\n  b: {<<: *room, then: a}\n"),
            as_yaml("states:\n  a: {run: Room, then: b}\n  b: {run: Room, then: a}\n"));
  EXPECT_THAT(problems_of_state("{<<: x}"), ElementsAre("2:7: '<<' merges maps, not 'x'"));
}

TEST(YamlTraps, ATabIndentIsCalledThat) {
  for (const char* text :
       {"states:\n\ta: {}\n", "states:\n\ta:\n\t\tfinal: true\n", "name: x\n\tstates: {}\n"}) {
    EXPECT_THAT(problems_of(text),
                ElementsAre("2:1: YAML is indented with spaces, and this is a tab"));
  }
}

TEST(YamlTraps, ALoneCommaAndASecondDocumentAreRefused) {
  EXPECT_THAT(problems_of(","), OnlyProblem("1:1: this is not valid YAML"));
  EXPECT_THAT(problems_of("states: {a: }\n---\nstates: {b: }"),
              OnlyProblem("2:1: a second document"));
  EXPECT_THAT(problems_of("%YAML 1.2\n---\nstates: {a: }\n...\n"), IsEmpty());
}

TEST(YamlTraps, AnAliasInsideItsAnchorIsRefused) {
  EXPECT_THAT(problems_of("meta: &a [*a]"),
              ElementsAre("1:11: this alias is inside its own anchor"));
}

TEST(YamlTraps, SignsThatYamlTakesForItselfAreExplained) {
  EXPECT_THAT(problems_of_state("{then: {if: !is_dead , to: b}}"),
              ElementsAre(HasSubstr("write 'not' before it")));
  EXPECT_THAT(problems_of_state("{on: {* : b}}"),
              ElementsAre(HasSubstr("begins with * or & needs quotes")));
  EXPECT_THAT(problems_of_state("{then:b}"),
              ElementsAre("2:7: a state has no key 'then:b'; YAML needs a space after a colon"));
  EXPECT_THAT(problems_of_state("{then: b"), ElementsAre(HasSubstr("missing comma or bracket")));
}

TEST(YamlTraps, WhatComesAlongWithPastedTextIsNamed) {
  EXPECT_THAT(problems_of("```yaml\nstates: {a: }\n```\n"),
              OnlyProblem("1:1: this is a Markdown fence"));
  EXPECT_THAT(problems_of_state("{run: “Play”}"),
              OnlyProblem("2:12: YAML does not know curly quotes"));
  EXPECT_THAT(problems_of_state("{meta: ‘a: b’}"),
              OnlyProblem("2:13: YAML does not know curly quotes"));
  EXPECT_THAT(problems_of("states:\n\xc2\xa0\xc2\xa0"
                          "a: {}"),
              OnlyProblem("2:1: this is a no-break"));
  EXPECT_EQ(parsed("states: {a: {meta: \"“Halt”\\_!\"}}").value().meta("a").as<std::string>(),
            "“Halt”\xc2\xa0!");
}

}  // namespace
}  // namespace yaml_problems_test
