#include "cli/program.hpp"
#include "script/words.hpp"

// The sessions that the manual shows. After "$ " comes the call, and after "> " what is typed.

namespace manual_test {
namespace {

using namespace cli_support;

class Manual : public Program, public testing::WithParamInterface<const char*> {};

TEST_P(Manual, TheProgramPrintsWhatTheSessionShows) {
  std::filesystem::current_path(fixture("../../cli/manual"));
  std::istringstream session{text_of(GetParam())};
  std::string line;
  std::getline(session, line);
  Lines arguments;
  for (sceneflow::detail::Words words{line}; !words.at_end();) arguments.push_back(words.word({}));

  std::string typed;
  std::string shown;
  while (std::getline(session, line)) {
    const bool is_typed = line.starts_with("> ");
    if (is_typed) typed += line.substr(2) + '\n';
    shown += is_typed ? "> " : line + '\n';
  }
  call({arguments.begin() + 2, arguments.end()}, typed, true);
  EXPECT_EQ(out_ + err_, shown);
}

INSTANTIATE_TEST_SUITE_P(Sessions, Manual,
                         testing::Values("check.txt", "prompt.txt", "json.txt", "explore.txt",
                                         "herbs.txt", "proved.txt", "soft_lock.txt", "why.txt"));

}  // namespace
}  // namespace manual_test
