#include "server.hpp"

#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <sys/resource.h>

#include <sceneflow/asio.hpp>

#include "bot.hpp"
#include "match.hpp"

namespace servers {
namespace {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;

// [room]
/// One match. It is made, used and destroyed on its socket's strand.
struct Room {
  Room(Socket socket, const sceneflow::Flow<Match>& flow)
      : match{std::move(socket)}, loop{match.socket.get_executor()}, machine{loop, flow, match} {}

  Match match;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Match> machine;
};
// [/room]

class Server {
 public:
  Server(const Options& options, Totals& totals) : options_(options), totals_(totals) {}

  void run() {
    for (std::uint32_t i = 0; i < options_.matches; ++i) accept();
    std::vector<std::thread> threads;
    for (int i = 0; i < options_.threads; ++i) threads.emplace_back([this] { context_.run(); });
    for (std::thread& thread : threads) thread.join();
  }

 private:
  /// Stands in for an acceptor. Each end of the connection has a strand of its own.
  void accept() {
    const auto strand = asio::make_strand(context_);
    Socket ours{strand};
    Socket theirs{asio::make_strand(context_)};
    asio::local::connect_pair(ours, theirs);
    asio::post(strand, [this, socket = std::move(ours), player = std::move(theirs)]() mutable {
      start_bot(std::move(player), plan_for(open_room(std::move(socket))));
    });
  }

  // [open]
  std::shared_ptr<Room> open_room(Socket socket) {
    auto room = std::make_shared<Room>(std::move(socket), flow_);
    room->machine.start();
    // This handler owns the room, and runs once the machine has ended and its I/O has let go.
    sceneflow::async_wait(room->machine,
                          [this, room](const sceneflow::Outcome& outcome) { on_closed(outcome); });
    return room;
  }
  // [/open]

  BotPlan plan_for(const std::shared_ptr<Room>& room) {
    std::mt19937_64 random{++totals_.started};
    BotPlan plan;
    plan.moves = static_cast<std::uint32_t>(random() % 8);
    plan.pause = options_.pause * static_cast<int>(1 + random() % 100) / 100;
    plan.on_answer = [this](bool right) {
      ++(right ? totals_.right_answers : totals_.wrong_answers);
    };
    totals_.planned_moves += plan.moves;
    if (random() % 2 == 0) {
      ++totals_.doomed;
      plan.after_last_move = [strand = room->loop.executor(), weak = std::weak_ptr{room}] {
        asio::post(strand, [weak] {
          if (const auto doomed = weak.lock()) doomed->machine.stop();
        });
      };
    }
    return plan;
  }

  void on_closed(const sceneflow::Outcome& outcome) {
    if (outcome.ok()) {
      ++totals_.finished;
    } else {
      ++(outcome.code() == sceneflow::Errc::terminated ? totals_.torn_down : totals_.faulted);
    }
    if (Clock::now() < refill_until_) accept();
  }

  const Options options_;
  Totals& totals_;
  const Clock::time_point refill_until_ = Clock::now() + options_.refill_for;
  const sceneflow::Flow<Match> flow_ = make_flow();
  asio::io_context context_;
};

void allow_open_files(rlim_t count) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur >= count) return;
  limit.rlim_cur = count;
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
    throw std::runtime_error("this needs " + std::to_string(count) + " open files: see ulimit -Hn");
  }
}

}  // namespace

void serve(const Options& options, Totals& totals) {
  // A bot may still hold its socket when the next match opens.
  allow_open_files(rlim_t{options.matches} * (options.refill_for.count() > 0 ? 4 : 2) + 64);
  Server{options, totals}.run();
}

}  // namespace servers
