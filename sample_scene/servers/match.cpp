#include "match.hpp"

#include <chrono>

#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include <sceneflow/asio.hpp>

namespace servers {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Task, sceneflow::fault, sceneflow::success;

// [play]
struct Play : Command<Match> {
  Task run() override {
    Match& match = controller();
    while (true) {
      Message points = 0;  // stays valid for the read, even if the match is stopped under it
      const auto [read_error, read] = co_await asio::async_read(
          match.socket, asio::buffer(&points, sizeof points), sceneflow::use_command);
      if (read_error) co_return fault(read_error, "the player has gone");
      if (points == 0) co_return success();

      match.score += points;
      const auto [write_error, written] = co_await asio::async_write(
          match.socket, asio::buffer(&match.score, sizeof match.score), sceneflow::use_command);
      if (write_error) co_return fault(write_error, "the player has gone");
    }
  }
};
// [/play]

struct Simulate : Command<Match> {
  void on_start() override {
    every(1s, [this] { ++controller().ticks; });
  }
};

}  // namespace

sceneflow::Flow<Match> make_flow() {
  sceneflow::FlowBuilder<Match> flow;
  flow.state("lobby").after(1ms).to("play");
  flow.state<Play>("play").with<Simulate>().on_success("over");
  flow.state("over").final();
  return flow.build().value();
}

}  // namespace servers
