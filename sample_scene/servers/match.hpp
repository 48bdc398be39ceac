#pragma once

#include <cstdint>

#include <boost/asio/local/stream_protocol.hpp>

#include <sceneflow/sceneflow.hpp>

namespace servers {

using Socket = boost::asio::local::stream_protocol::socket;

/// The protocol: the player sends points, and gets the score so far. Zero points end the match.
using Message = std::uint32_t;

/// The controller of one match. Only its strand touches it, so it needs no lock.
struct Match {
  Socket socket;
  Message score = 0;
  std::uint64_t ticks = 0;
};

/// One flow serves every match, on every thread.
sceneflow::Flow<Match> make_flow();

}  // namespace servers
