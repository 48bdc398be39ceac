#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Where the simulation acts from, what it does there, and how often it has done each.

namespace simulation {

/// The game's own loop, and each place where the library calls the game.
enum class Place : unsigned char {
  outside,
  entry_action,
  exit_action,
  suspend_action,
  resume_action,
  transition_action,
  guard,
  score,
  constructor,
  on_start,
  body,
  on_update,
  on_pause,
  on_resume,
  on_stop,
  on_save,
  destructor,
  local_destructor,
  resource_constructor,
  resource_destructor,
  entered_observer,
  exited_observer,
  transitioned_observer,
  command_started_observer,
  command_stopped_observer,
  finished_observer,
  event_callback,
  period_callback,
  signal_callback,
  handle_callback,
  engine_callback,
  predicate,
  each_function,
  tween_function,
  load,
  fault_handler,
};
inline constexpr std::size_t place_count = static_cast<std::size_t>(Place::fault_handler) + 1;

enum class Deed : unsigned char {
  send,
  post,
  advance,
  start,
  stop,
  pause,
  unpause,
  freeze,
  scale_time,
  apply_state,
  execute,
  ask,
  draw,
  skip,
  use_handle,
  terminate,
  call_command,
  answer,
  snapshot,
  restore,
  reload,
  destroy_machine,
  destroy_loop,
  destroy_both,
};
inline constexpr std::size_t deed_count = static_cast<std::size_t>(Deed::destroy_both) + 1;

/// Work from outside a machine that a command waits for.
enum class Work : unsigned char { offload, completion, signal, socket };
inline constexpr std::size_t work_count = static_cast<std::size_t>(Work::socket) + 1;

struct Coverage {
  /// A deed counts only if there was something to do it to.
  std::array<std::array<std::uint64_t, deed_count>, place_count> deeds{};
  std::array<std::uint64_t, work_count> work_answered{};
  std::array<std::uint64_t, work_count> work_cut_short{};  // by the end of its command or race
};

}  // namespace simulation
