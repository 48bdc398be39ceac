#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "fuzz/reprint_script.hpp"

namespace script_corpus_test {
namespace {

TEST(ScriptCorpus, EachInputGivesProblemsOrStepsThatReadBackTheSame) {
  std::size_t inputs = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator{SCENEFLOW_SOURCE_DIR "/tests/fuzz/corpus/script"}) {
    std::ostringstream text;
    text << std::ifstream{entry.path(), std::ios::binary}.rdbuf();
    EXPECT_EQ(script_fuzz::read_and_reprint(text.str()), "") << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0U);
}

}  // namespace
}  // namespace script_corpus_test
