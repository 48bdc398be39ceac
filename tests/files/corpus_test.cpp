#include "files/support.hpp"
#include "fuzz/read_and_rewrite.hpp"

namespace corpus_test {
namespace {

using namespace files_support;

TEST(FuzzCorpus, EachInputGivesProblemsOrAFlowThatReadsBackTheSame) {
  for (const char* folder : {"../../fuzz/corpus/yaml", "../../fuzz/corpus/scxml", "."}) {
    std::size_t inputs = 0;
    for (const auto& entry : std::filesystem::directory_iterator{fixture(folder)}) {
      EXPECT_EQ(flow_fuzz::read_and_rewrite(text_of(entry.path())), "") << entry.path();
      ++inputs;
    }
    EXPECT_GT(inputs, 0U) << folder;
  }
}

}  // namespace
}  // namespace corpus_test
