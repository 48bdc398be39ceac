#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)  // which have no pairs of local sockets

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include <sceneflow/asio.hpp>

#include "support/stage.hpp"

namespace socket_test {
namespace {

using namespace stage;
namespace asio = boost::asio;
using Socket = asio::local::stream_protocol::socket;

/// Reads eight bytes into a local buffer, from a socket that is a local too.
struct Reader : Actor {
  explicit Reader(Socket& source) : Actor("reader"), given(source) {}
  Task run() override {
    const Witness local{controller(), "frame"};
    Socket socket = std::move(given);
    std::string buffer(64, ' ');
    auto read = asio::async_read(socket, asio::buffer(buffer, 8), use_command);
    const auto [error, size] = co_await read;
    controller().note(buffer.substr(0, size));
    co_return error ? fault(error) : success();
  }
  Socket& given;
};

class Sockets : public Stage {
 protected:
  Sockets() { asio::local::connect_pair(ours, theirs); }
  void write(std::string_view bytes) { asio::write(theirs, asio::buffer(bytes)); }

  Socket ours{loop->executor()};
  Socket theirs{loop->executor()};
};

TEST_F(Sockets, AReadGivesItsResultAsValues) {
  machine->execute<Reader>(ours);
  write("1234");
  loop->advance(0s);
  write("5678");
  loop->run();
  EXPECT_THAT(game.log, ElementsAre("start reader", "12345678", "reader succeeded", "free frame"));
}

TEST_F(Sockets, AnErrorIsAValueToo) {
  machine->apply_state<Reader>(ours);
  write("12");
  theirs.close();
  loop->run();
  EXPECT_EQ(game.log.at(1), "12");
  EXPECT_EQ(machine->outcome()->reason(), "End of file");
}

TEST_F(Sockets, APendingReadIsCancelledAndItsFrameKeptUntilItLetsGo) {
  machine->execute<Reader>(ours).terminate();
  EXPECT_THAT(game.news(), ElementsAre("start reader", "reader terminated"));
  loop->advance(0s);
  EXPECT_THAT(game.news(), ElementsAre("free frame"));
}

TEST_F(Sockets, APartlyCompleteReadNeverResumesAlthoughTheRestHasArrived) {
  const Handle reader = machine->execute<Reader>(ours);
  write("1234");
  loop->advance(0s);
  write("5678");
  reader.terminate();
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("start reader", "reader terminated", "free frame"));
}

TEST_F(Sockets, AReadWhoseHandlerIsAlreadyQueuedNeverResumes) {
  for (const std::string_view bytes : {"1234", "12345678"}) {
    Socket source{loop->executor()};
    Socket sink{loop->executor()};
    asio::local::connect_pair(source, sink);
    asio::write(sink, asio::buffer(bytes));
    machine->execute<Reader>(source).terminate();
    loop->advance(0s);
    EXPECT_THAT(game.news(), ElementsAre("start reader", "reader terminated", "free frame"));
  }
}

TEST_F(Sockets, ARaceResumesOnTimeButOnlyAfterItsLosingReadHasLetGo) {
  run([this](Self& self) -> Task {
    auto line = std::make_unique<std::string>();
    auto read = asio::async_read(ours, asio::dynamic_buffer(*line), use_command);
    const Outcome outcome = co_await self.with_timeout(1s, std::move(read));
    stamp(self, *line + ' ' + text(outcome));
    line.reset();
    std::array<char, 4> bytes{};
    auto again = ours.async_read_some(asio::buffer(bytes), use_command);
    const Outcome second = co_await self.with_timeout(1h, again);
    game.note(std::to_string(*second.value<std::size_t>()));
    co_return success();
  });
  write("12");
  loop->advance(2s);
  write("345");
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("12 fault: timed out after 1s at 1000", "3"));
}

TEST(SocketsAndLifetimes, TheContextMayBeDestroyedFirst) {
  for (const bool terminated_before : {true, false}) {
    auto context = std::make_unique<asio::io_context>();
    Game game;
    Loop loop{context->get_executor()};
    StateMachine<Game> machine{loop, game};
    {
      Socket ours{*context};
      Socket theirs{*context};
      asio::local::connect_pair(ours, theirs);
      const Handle reader = machine.execute<Reader>(ours);
      if (terminated_before) reader.terminate();
    }
    context.reset();
    EXPECT_THAT(game.log, ElementsAre("start reader", "reader terminated", "free frame"));
  }
}

TEST(SocketsAndLifetimes, TheLoopMayBeDestroyedFirstWithItsOwnContext) {
  Game game;
  auto loop = std::make_unique<Loop>();
  StateMachine<Game> machine{*loop, game};
  {
    Socket ours{loop->executor()};
    Socket theirs{loop->executor()};
    asio::local::connect_pair(ours, theirs);
    machine.execute<Reader>(ours);
  }
  loop.reset();
  EXPECT_THAT(game.log, ElementsAre("start reader", "reader terminated", "free frame"));
}

}  // namespace
}  // namespace socket_test

#endif
