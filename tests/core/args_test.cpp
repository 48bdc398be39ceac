#include <chrono>
#include <cstdint>
#include <stdexcept>

#include <gmock/gmock.h>

#include <sceneflow/args.hpp>

namespace args_test {
namespace {

using namespace std::chrono_literals;
using sceneflow::Args;
using testing::ElementsAre;

template <class T>
std::string refusal(const Args& value) {
  try {
    static_cast<void>(Args{{"key", value}}.get<T>("key"));
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Args, GivesEachValueInTheTypeThatIsAskedFor) {
  // [args]
  const Args args{{"lives", 3},
                  {"speed", 0.1},
                  {"fade", 250ms},
                  {"boss", {{"name", "Ogre"}, {"flies", false}}},
                  {"waves", Args::list({2, 5})}};
  EXPECT_EQ(args.get<int>("lives"), 3);
  EXPECT_EQ(args.get("continues", 1), 1);
  EXPECT_EQ(args.get<std::chrono::milliseconds>("fade"), 250ms);
  EXPECT_EQ(args["boss"].get<std::string>("name"), "Ogre");
  EXPECT_THAT(args.get<std::vector<int>>("waves"), ElementsAre(2, 5));
  // [/args]
  EXPECT_EQ(args.get<double>("speed"), 0.1);
  EXPECT_EQ(args.get<std::string>("lives"), "3");
  EXPECT_EQ(args.get("title", "Arena"), "Arena");
  EXPECT_FALSE(args["boss"].get("flies", true));
  EXPECT_EQ(Args{0.1F}.as<std::string>(), "0.1");
  EXPECT_EQ(Args{"+7"}.as<int>(), 7);
  EXPECT_EQ(Args{"18446744073709551615"}.as<std::uint64_t>(), UINT64_MAX);
}

TEST(Args, KeepsTheOrderOfAMapAndTakesOneItemAsAList) {
  const Args exits{{"west", "hall"}, {"east", "yard"}};
  std::vector<std::string> seen;
  for (const Args& exit : exits.items()) {
    seen.push_back(std::string{exit.key()} + '=' + exit.as<std::string>());
  }
  EXPECT_THAT(seen, ElementsAre("west=hall", "east=yard"));
  EXPECT_THAT(exits.get<std::vector<std::string>>("west"), ElementsAre("hall"));
}

TEST(Args, AMissingKeyIsNothingAtAnyDepth) {
  const Args args{{"lives", 3}, {"unset", {}}};
  EXPECT_TRUE(args["boss"]["name"].empty());
  EXPECT_EQ(args["boss"].get("health", 9), 9);
  EXPECT_TRUE(args.has("lives"));
  EXPECT_FALSE(args.has("unset"));
  EXPECT_THROW(static_cast<void>(args["lives"].get("health", 9)), std::invalid_argument);
}

TEST(Args, RefusesAValueThatDoesNotFitByItsKey) {
  EXPECT_EQ(refusal<int>("three"), "error: 'key' must be a whole number, not 'three'");
  EXPECT_EQ(refusal<int>(2.5), "error: 'key' must be a whole number, not '2.5'");
  EXPECT_EQ(refusal<int>({}), "error: 'key' is missing; it must be a whole number");
  EXPECT_EQ(refusal<std::uint8_t>(256),
            "error: 'key' must be a whole number from 0 to 255, not '256'");
  EXPECT_EQ(refusal<std::uint8_t>(-1),
            "error: 'key' must be a whole number from 0 to 255, not '-1'");
  EXPECT_EQ(refusal<double>("1,5"), "error: 'key' must be a number such as 1.5, not '1,5'");
  EXPECT_EQ(refusal<double>("1e999"), "error: 'key' must be a number such as 1.5, not '1e999'");
  EXPECT_EQ(refusal<float>(1e300), "error: 'key' must be a number that fits a float, not '1e+300'");
  EXPECT_EQ(refusal<bool>(1), "error: 'key' must be true or false, not '1'");
  EXPECT_EQ(refusal<std::string>(Args::list({1})), "error: 'key' must be a text, not a list");
  EXPECT_EQ(refusal<std::vector<int>>(Args::list({1, "x"})),
            "error: 'key' must be a whole number, not 'x'");
  EXPECT_EQ(refusal<std::chrono::seconds>(5),
            "error: 'key' must be a duration with a unit, such as 250ms or 1.5s, not '5'");
  EXPECT_THROW((Args{{"a", 1}, {"a", 2}}), std::invalid_argument);
}

TEST(Args, ComparesKeysValuesAndOrder) {
  const Args args{{"a", 1}, {"b", Args::list({"x"})}};
  EXPECT_EQ(args, (Args{{"a", "1"}, {"b", Args::list({"x"})}}));
  EXPECT_NE(args, (Args{{"a", 1}, {"b", Args::list({"y"})}}));
  EXPECT_NE(args, (Args{{"a", 1}, {"c", Args::list({"x"})}}));
  EXPECT_NE(args, (Args{{"b", Args::list({"x"})}, {"a", 1}}));
  EXPECT_EQ(Args{}, Args::list({}));
  EXPECT_NE(Args{}, Args{""});
}

}  // namespace
}  // namespace args_test
