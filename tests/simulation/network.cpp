#include "simulation/network.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>

#include <sceneflow/asio.hpp>

namespace simulation {

namespace asio = boost::asio;

struct GameContext::Impl : asio::io_context {};

GameContext::GameContext() : impl_(std::make_unique<Impl>()) {}
GameContext::~GameContext() = default;

std::unique_ptr<sceneflow::Loop> GameContext::make_loop(std::pmr::memory_resource* memory) {
  return std::make_unique<sceneflow::Loop>(impl_->get_executor(), sceneflow::stepped, memory);
}

void GameContext::poll() {
  impl_->restart();
  impl_->poll();
}

#ifdef __EMSCRIPTEN__  // which has no pairs of local sockets, so a timer that is never due stands
                       // in
struct SocketPair::Impl : asio::steady_timer {
  explicit Impl(const asio::any_io_executor& executor)
      : asio::steady_timer(executor, std::chrono::hours{24}) {}
};

SocketPair::SocketPair(const sceneflow::Loop& loop)
    : impl_(std::make_unique<Impl>(loop.executor())) {}
SocketPair::~SocketPair() = default;
sceneflow::Async<> SocketPair::read() { co_await impl_->async_wait(sceneflow::use_command); }
void SocketPair::write() { impl_->cancel(); }
void SocketPair::close() { impl_->cancel(); }
#else
struct SocketPair::Impl {
  explicit Impl(const asio::any_io_executor& executor) : reader(executor), writer(executor) {}

  asio::local::stream_protocol::socket reader;
  asio::local::stream_protocol::socket writer;
  char byte = 0;
};

SocketPair::SocketPair(const sceneflow::Loop& loop)
    : impl_(std::make_unique<Impl>(loop.executor())) {
  asio::local::connect_pair(impl_->reader, impl_->writer);
}

SocketPair::~SocketPair() = default;

sceneflow::Async<> SocketPair::read() {
  co_await impl_->reader.async_read_some(asio::buffer(&impl_->byte, 1), sceneflow::use_command);
}

void SocketPair::write() {
  if (impl_->writer.is_open()) impl_->writer.write_some(asio::buffer("x", 1));
}

void SocketPair::close() { impl_->writer.close(); }
#endif

}  // namespace simulation
