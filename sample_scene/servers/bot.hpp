#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "match.hpp"

namespace servers {

/// What a bot does in place of a player.
struct BotPlan {
  std::uint32_t moves = 0;
  std::chrono::milliseconds pause{0};  ///< Before each move.

  /// Called after the last move. If there is one, the bot plays on until the match is taken from
  /// under it. If not, it ends the match itself.
  std::function<void()> after_last_move;

  std::function<void(bool right)> on_answer;
};

/// Plays on the socket's executor, in plain Asio, until the other end closes.
void start_bot(Socket socket, BotPlan plan);

}  // namespace servers
