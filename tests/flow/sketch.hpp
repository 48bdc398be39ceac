#pragma once

#include <source_location>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <sceneflow/flow_builder.hpp>

namespace flow_tests {

using namespace std::chrono_literals;
using sceneflow::Problem;
using testing::ElementsAre;
using testing::IsEmpty;

struct Game {};
struct Idle : sceneflow::Command<Game> {};

inline bool maybe(const Game& /*game*/) { return true; }

/// A builder that counts the lines of its findings from its own declaration.
class Sketch : public sceneflow::FlowBuilder<Game> {
 public:
  Sketch(std::source_location where = std::source_location::current())
      : FlowBuilder(where), where_(where) {}

  [[nodiscard]] std::vector<std::string> errors() const { return lines(build().problems()); }

  [[nodiscard]] std::vector<std::string> warnings() const {
    const auto built = build();
    EXPECT_TRUE(built) << built.message();
    return lines(built.warnings());
  }

  /// The number that the line `offset` below the declaration has in its file.
  [[nodiscard]] std::string line(unsigned offset) const {
    return std::to_string(where_.line() + offset);
  }

 private:
  [[nodiscard]] std::vector<std::string> lines(const std::vector<Problem>& findings) const {
    std::vector<std::string> texts;
    for (const Problem& finding : findings) {
      EXPECT_EQ(finding.file, where_.file_name());
      const int offset = finding.line - static_cast<int>(where_.line());
      texts.push_back(std::to_string(offset) + ": " + finding.message);
    }
    return texts;
  }

  std::source_location where_;
};

}  // namespace flow_tests
