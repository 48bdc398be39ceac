#include <set>
#include <span>
#include <sstream>

#include "core/args_node.hpp"
#include "files/support.hpp"
#include "files/yaml/keys.hpp"
#include "files/yaml_tree/tree.hpp"

namespace schema_test {
namespace {

using namespace files_support;
using sceneflow::Args;
namespace detail = sceneflow::detail;

/// JSON is YAML, so our own parser reads the schema.
const Args& schema() {
  static const Args tree = [] {
    const std::string text = text_of(fixture("../../../framework/src/files/flow.schema.json"));
    detail::Findings findings;
    detail::Budgets budgets;
    Args parsed_tree =
        parse_yaml_tree({text, [](std::size_t) { return detail::Place{}; }}, findings, budgets);
    findings.result().value();
    return parsed_tree;
  }();
  return tree;
}

Args referred_to(const Args& rule) {
  std::istringstream path{rule.get<std::string>("$ref").substr(2)};
  Args found = schema();
  for (std::string step; std::getline(path, step, '/');) found = found[step];
  EXPECT_TRUE(found.is_map()) << rule.get<std::string>("$ref");
  return found;
}

struct Sample {
  std::string type;
  std::string text;
};

/// Whether the rule allows a value of that type. It does not look inside lists and maps.
bool allows(const Args& rule, const Sample& value) {
  if (rule.has("$ref")) return allows(referred_to(rule), value);
  const auto lists = [&](std::string_view key, const std::string& item) {
    return !rule.has(key) || std::ranges::count(rule.get<Lines>(key), item) > 0;
  };
  const auto is_allowed_by = [&](const Args& inner) { return allows(inner, value); };
  return lists("type", value.type) && lists("enum", value.text) &&
         std::ranges::all_of(rule["allOf"].items(), is_allowed_by) &&
         (!rule.has("anyOf") || std::ranges::any_of(rule["anyOf"].items(), is_allowed_by));
}

/// Whether the reader takes the key's value for what it is, even if it then finds fault with it.
bool reader_allows(const std::string& flow, std::string_view key) {
  return std::ranges::none_of(problems_of(flow), [&](const std::string& problem) {
    return problem.find('\'' + std::string{key} + "' needs") != std::string::npos ||
           problem.find("reads versions 1 and 2") != std::string::npos;
  });
}

void expect_agreement(const Args& rule, std::span<const std::string_view> keys,
                      const std::string& before, const std::string& after,
                      const std::string& before_args = "run: A, ") {
  std::set<std::string_view> listed;
  for (const Args& property : rule["properties"].items()) listed.insert(property.key());
  EXPECT_EQ(listed, (std::set<std::string_view>{keys.begin(), keys.end()}));
  EXPECT_FALSE(rule.get("additionalProperties", true));

  const std::vector<Sample> samples{{"string", "word"}, {"string", "deep"}, {"boolean", "true"},
                                    {"number", "1"},    {"array", "[x]"},   {"object", "{run: x}"}};
  for (const std::string_view key : keys) {
    for (const Sample& sample : samples) {
      const std::string entry =
          (key == "args" ? before_args : "") + std::string{key} + ": " + sample.text;
      EXPECT_EQ(allows(rule["properties"][key], sample), reader_allows(before + entry + after, key))
          << entry;
    }
  }
}

TEST(Schema, HasTheReadersKeysAndKindsOfValue) {
  const Args definitions = schema()["definitions"];
  expect_agreement(schema(), detail::flow_keys, "{", "}");
  expect_agreement(definitions["state"], detail::state_keys, "sceneflow: 2\nstates: {a: {", "}}");
  expect_agreement(definitions["command"], detail::command_keys, "sceneflow: 2\nwith: {", "}");
  expect_agreement(definitions["transition"], detail::transition_keys, "sceneflow: 2\nfault: {",
                   "}", "send: e, ");
  expect_agreement(definitions["line"], detail::line_keys, "sceneflow: 2\nwith: {script: {", "}}");
}

}  // namespace
}  // namespace schema_test
