#include "bot.hpp"

#include <memory>
#include <utility>

#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

namespace servers {
namespace {

class Bot : public std::enable_shared_from_this<Bot> {
 public:
  Bot(Socket socket, BotPlan plan)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), plan_(std::move(plan)) {}

  void think() {
    timer_.expires_after(plan_.pause);
    timer_.async_wait(then(&Bot::move));
  }

 private:
  using Step = void (Bot::*)();

  struct Continuation {
    std::shared_ptr<Bot> bot;
    Step step;

    void operator()(boost::system::error_code error, std::size_t /*bytes*/ = 0) const {
      if (!error) ((*bot).*step)();
    }
  };

  Continuation then(Step step) { return {shared_from_this(), step}; }
  auto buffer() { return boost::asio::buffer(&message_, sizeof message_); }

  void move() {
    message_ = ++moves_;
    if (moves_ == plan_.moves + 1) {
      if (plan_.after_last_move) {
        plan_.after_last_move();
      } else {
        message_ = 0;
      }
    }
    score_ += message_;
    boost::asio::async_write(socket_, buffer(), then(&Bot::listen));
  }

  void listen() { boost::asio::async_read(socket_, buffer(), then(&Bot::check)); }

  void check() {
    plan_.on_answer(message_ == score_);
    think();
  }

  Socket socket_;
  boost::asio::steady_timer timer_;
  BotPlan plan_;
  std::uint32_t moves_ = 0;
  Message score_ = 0;
  Message message_ = 0;
};

}  // namespace

void start_bot(Socket socket, BotPlan plan) {
  std::make_shared<Bot>(std::move(socket), std::move(plan))->think();
}

}  // namespace servers
