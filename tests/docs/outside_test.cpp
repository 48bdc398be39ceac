// The examples of docs/commands.md and docs/time.md that reach outside the loop.

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/signals2/signal.hpp>
#include <gmock/gmock.h>

#include <sceneflow/asio.hpp>
#include <sceneflow/sceneflow.hpp>

namespace outside_the_loop {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using ::testing::ElementsAre;
namespace asio = boost::asio;

struct Game {
  void say(std::string line) { lines.push_back(std::move(line)); }
  void load_text(const std::string& /*file*/, std::function<void(std::string)> callback) {
    on_loaded = std::move(callback);
  }

  std::vector<std::string> lines;
  std::function<void(std::string)> on_loaded;
  boost::signals2::signal<void(std::string)> chat;
  boost::signals2::signal<void()> closed;
};

struct ThreadsInTheManual : ::testing::Test {
  Game game;
  Loop loop;
  StateMachine<Game> machine{loop, game};
};

// [completion]
struct ShowCredits : Command<Game> {
  Task run() override {
    const auto loaded = completion<std::string>();
    controller().load_text("credits.txt", loaded);  // the engine's own call, with a callback
    const std::string text = co_await loaded;
    controller().say(text);
    co_return success();
  }
};
// [/completion]

#if SCENEFLOW_DETAIL_THREADS  // these start threads
TEST_F(ThreadsInTheManual, ACompletionResumesItsCommandUnlessThatHasEnded) {
  machine.execute<ShowCredits>().terminate();
  game.on_loaded("too late");
  machine.execute<ShowCredits>();
  std::thread{game.on_loaded, "in time"}.join();
  loop.advance(16ms);
  EXPECT_THAT(game.lines, ElementsAre("in time"));
}

// [offload]
struct BakeLights : Command<Game> {
  explicit BakeLights(asio::thread_pool& threads) : pool(threads) {}

  Task run() override {
    const auto bake = [](StopToken stop) {
      int lights = 0;
      while (lights < 1000 && !stop.stop_requested()) ++lights;
      return lights;
    };
    const int lights = co_await offload(pool.get_executor(), bake);
    controller().say(std::to_string(lights) + " lights");
    co_return success();
  }

  asio::thread_pool& pool;
};
// [/offload]

TEST_F(ThreadsInTheManual, AnOffloadBringsItsResultHome) {
  asio::thread_pool pool{1};
  machine.execute<BakeLights>(pool);
  loop.run();
  EXPECT_THAT(game.lines, ElementsAre("1000 lights"));
}
#endif

// [signals]
struct Lobby : Command<Game> {
  Task run() override {
    listen(controller().chat, [this](const std::string& line) { controller().say(line); });
    co_await next(controller().closed);
    co_return success();
  }
};
// [/signals]

TEST_F(ThreadsInTheManual, ASignalIsHeardUntilTheCommandEnds) {
  machine.execute<Lobby>();
  game.chat("hello");
  game.closed();
  game.chat("anyone?");
  loop.advance(16ms);
  EXPECT_THAT(game.lines, ElementsAre("hello"));
  EXPECT_TRUE(game.chat.empty());
}

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)  // which have no pairs of local sockets
using Socket = asio::local::stream_protocol::socket;

// [asio]
struct ReadGreeting : Command<Game> {
  explicit ReadGreeting(Socket& connected) : socket(connected) {}

  Task run() override {
    const auto [error, size] =
        co_await asio::async_read_until(socket, asio::dynamic_buffer(text), '\n', use_command);
    if (error) co_return fault(error, "the server did not greet us");
    controller().say(text.substr(0, size - 1));
    co_return success();
  }

  Socket& socket;
  std::string text;
};
// [/asio]

TEST_F(ThreadsInTheManual, AReadGivesItsTextOrItsError) {
  Socket ours{loop.executor()};
  Socket theirs{loop.executor()};
  asio::local::connect_pair(ours, theirs);
  asio::write(theirs, asio::buffer(std::string{"welcome\n"}));
  theirs.close();
  for (int read = 0; read < 2; ++read) {
    machine.execute<ReadGreeting>(ours).on_fault(
        [this](const Outcome& o) { game.say(o.reason()); });
    loop.run();
  }
  EXPECT_THAT(game.lines, ElementsAre("welcome", "the server did not greet us"));
}
#endif

Flow<Game> make_flow() {
  FlowBuilder<Game> flow;
  flow.state("lobby").after(1ms).to("over");
  flow.state("over").final();
  return flow.build().value();
}

TEST(TimePageOnAsio, ALoopOnTheGamesExecutorFollowsTheWallClock) {
  Game game;
  // [executor]
  asio::io_context io;
  Loop loop{io.get_executor()};
  StateMachine<Game> machine{loop, make_flow(), game};
  machine.start();
  io.run();  // returns when the machine has nothing left to wait for
  // [/executor]
  EXPECT_EQ(machine.status(), RunStatus::succeeded);
}

#if SCENEFLOW_DETAIL_THREADS  // it starts a thread
TEST_F(ThreadsInTheManual, APostArrivesOnTheNextFrame) {
  const Handle waiting = machine.execute([](Context<Game>& self) -> Task {
    co_await self.next("match.found");
    co_return success();
  });
  // [mailbox]
  std::thread network{[mailbox = machine.mailbox()] { mailbox.post("match.found"); }};
  // [/mailbox]
  network.join();
  EXPECT_EQ(waiting.status(), RunStatus::running);
  loop.advance(16ms);
  EXPECT_EQ(waiting.status(), RunStatus::succeeded);
}
#endif

}  // namespace
}  // namespace outside_the_loop
