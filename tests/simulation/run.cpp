#include "simulation/run.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <gtest/gtest.h>
#include <unistd.h>

#include <sceneflow/assert.hpp>

#include "simulation/world.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier): null without a sanitizer
extern "C" __attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)());

namespace simulation {

namespace {

std::string replay_advice;

void print_advice() {
  [[maybe_unused]] const auto written =
      write(STDERR_FILENO, replay_advice.data(), replay_advice.size());
}

void die_with_advice(int number) {
  print_advice();
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

void print_assertion(const char* message, const char* condition, const char* file, int line) {
  dprintf(STDERR_FILENO, "%s:%d: %s (%s)\n", file, line, message, condition);
}

/// While it lasts, the end of the process names the seed.
class LastWords {
 public:
  explicit LastWords(std::uint64_t seed)
      : assert_handler_(sceneflow::set_assert_handler(print_assertion)) {
    replay_advice = "Replay with SCENEFLOW_SIMULATION_SEED=" + std::to_string(seed) +
                    " SCENEFLOW_SIMULATION_STEPS=" + std::to_string(steps_per_seed) + '\n';
    // A sanitizer has more to say about a bad address than a handler has.
    const bool is_sanitized = __sanitizer_set_death_callback != nullptr;
    if (is_sanitized) __sanitizer_set_death_callback(print_advice);
    for (const int number : {SIGABRT, SIGALRM, is_sanitized ? SIGILL : SIGSEGV}) {
      handlers_.emplace_back(number, std::signal(number, die_with_advice));
    }
    alarm(120);
  }
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords() {
    alarm(0);
    for (const auto& [number, handler] : handlers_) static_cast<void>(std::signal(number, handler));
    sceneflow::set_assert_handler(assert_handler_);
    replay_advice.clear();
  }

 private:
  sceneflow::AssertHandler assert_handler_;
  std::vector<std::pair<int, void (*)(int)>> handlers_;
};

/// Collects what goes to `stderr`, as a fault does once its loop and that one's handler are gone.
#ifdef __EMSCRIPTEN__  // whose `stderr` is a constant
class ErrorText {
 public:
  ErrorText() { testing::internal::CaptureStderr(); }
  ErrorText(const ErrorText&) = delete;
  ErrorText& operator=(const ErrorText&) = delete;
  ~ErrorText() { testing::internal::GetCapturedStderr(); }

  std::string_view text() {
    text_ += testing::internal::GetCapturedStderr();
    testing::internal::CaptureStderr();
    return text_;
  }

 private:
  std::string text_;
};
#else
/// Sanitizers write to the file descriptor, and so are still heard.
class ErrorText {
 public:
  ErrorText() : original_(std::exchange(stderr, open_memstream(&text_, &size_))) {}
  ErrorText(const ErrorText&) = delete;
  ErrorText& operator=(const ErrorText&) = delete;
  ~ErrorText() {
    static_cast<void>(std::fclose(std::exchange(stderr, original_)));
    std::free(text_);
  }

  std::string_view text() {
    static_cast<void>(std::fflush(stderr));
    return {text_, size_};
  }

 private:
  char* text_ = nullptr;
  std::size_t size_ = 0;
  std::FILE* original_;
};
#endif

}  // namespace

std::string run_seed(std::uint64_t seed, Coverage& coverage,
                     const std::function<void(World&)>& meddle) {
  const LastWords last_words{seed};
  ErrorText errors;
  World world{seed, coverage};
  for (std::uint64_t i = 0; i < steps_per_seed; ++i) {
    try {
      world.step();
    } catch (const std::exception& error) {
      world.audit.require(false, "an exception left a step", error.what());
      break;
    }
    if (world.has_live_machine()) continue;
    world.audit.observed(errors.text());
    world.audit.expect_faults_answered();
  }
  if (meddle) meddle(world);
  world.wind_up();
  world.audit.observed(errors.text());
  world.audit.close();

  std::string report;
  for (const std::string& violation : world.audit.violations()) (report += violation) += '\n';
  return report.empty() ? report : report + replay_advice;
}

}  // namespace simulation
