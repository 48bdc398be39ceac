// A match server: 2,000 flows on the strands of one io_context, played by bots.
// With a number of seconds, it replaces each match that ends for so long, and shows its memory.

#include <charconv>
#include <chrono>
#include <exception>
#include <future>
#include <iostream>
#include <string_view>

#include <sys/resource.h>

#include "server.hpp"

namespace {

using namespace std::chrono_literals;

void print(const servers::Totals& totals) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << totals.started << " started, " << totals.finished << " finished, "
            << totals.torn_down << " torn down, " << totals.faulted << " faulted; "
            << totals.right_answers << " right answers, " << totals.wrong_answers
            << " wrong; peak memory " << usage.ru_maxrss << " KiB\n"
            << std::flush;
}

bool parse_seconds(std::string_view text, unsigned& seconds) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

int main(int argc, char** argv) try {
  unsigned seconds = 0;
  if (argc > 2 || (argc == 2 && !parse_seconds(argv[1], seconds))) {
    std::cerr << "usage: servers [SECONDS]\n";
    return 2;
  }
  const servers::Options options{.pause = 1s, .refill_for = std::chrono::seconds{seconds}};
  servers::Totals totals;
  auto server = std::async(std::launch::async, [&] { servers::serve(options, totals); });
  while (server.wait_for(1s + options.refill_for / 10) == std::future_status::timeout) {
    print(totals);
  }
  server.get();
  print(totals);
  return totals.faulted + totals.wrong_answers == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "servers: " << error.what() << '\n';
  return 1;
}
