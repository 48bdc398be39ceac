#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include "persist/save.hpp"

// The keys of a save, for both its writer and its reader. A key that is left out has the member's
// default value. A save has the lowest version that knows all its keys, so a new key names the
// version that it came with.

namespace sceneflow::detail {

inline constexpr std::string_view save_version_key = "sceneflow_save";
inline constexpr int newest_save_version = 2;

inline constexpr std::size_t largest_save = std::size_t{16} * 1024 * 1024;
inline constexpr std::size_t most_save_items = 250'000;  // in all its lists together
inline constexpr std::size_t deepest_save = 400;  // levels of JSON: enough for 64 inner flows

/// What an enum's values are written as, in their order.
template <std::size_t count>
struct SaveWords {
  const char* what;
  std::array<std::string_view, count> words;
};

constexpr SaveWords<4> words_for(SavedEvent::Kind /*any*/) {
  return {"kind of held event", {"deferred", "deferred_by_suspended", "queued", "delayed"}};
}
constexpr SaveWords<5> words_for(Save::Entry::Kind /*any*/) {
  return {"kind of entry", {"step", "subcommand", "branch", "race", "unknown"}};
}
constexpr SaveWords<4> words_for(Fate /*any*/) {
  return {"fate", {"finished", "running", "cut", "again"}};
}

/// Calls `visit(key, member pointer)` for each member of `T`, with a version after them if that is
/// not the first.
template <class T, class Visit>
void for_each_save_key(const Visit& visit) {
  if constexpr (std::same_as<T, Save>) {
    visit("flow", &T::flow);
    visit("time_ns", &T::time);
    visit("time_scale", &T::time_scale);
    visit("random", &T::random);
    visit("poll_rank", &T::poll_rank);
    visit("previous", &T::previous);
    visit("states", &T::states);
    visit("histories", &T::histories);
    visit("events", &T::events);
    visit("freeze_ns", &T::freeze, 2);
    visit("vars", &T::variables, 2);
  } else if constexpr (std::same_as<T, Save::State>) {
    visit("name", &T::name);
    visit("suspended", &T::suspended);
    visit("succeeded", &T::succeeded);
    visit("completing", &T::completing);
    visit("from", &T::from);
    visit("back", &T::back);
    visit("elapsed_ns", &T::elapsed);
    visit("passed_ns", &T::passed);
    visit("rank", &T::rank);
    visit("command", &T::command);
    visit("with", &T::with);
    visit("via", &T::via);
    visit("covered", &T::covered, 2);
    visit("exit_via", &T::exit_via, 2);
    visit("cause", &T::cause, 2);
    visit("delays", &T::delays, 2);
  } else if constexpr (std::same_as<T, SavedVariable>) {
    visit("name", &T::name);
    visit("value", &T::value);
  } else if constexpr (std::same_as<T, Save::Command>) {
    visit("name", &T::name);
    visit("finished", &T::finished);
    visit("saved", &T::saved);
    visit("inner", &T::inner);
    visit("rank", &T::rank);
    visit("elapsed_ns", &T::elapsed, 2);
    visit("progress", &T::progress, 2);
    visit("ranks", &T::ranks, 2);
    visit("unrouted", &T::unrouted, 2);
  } else if constexpr (std::same_as<T, Save::Entry>) {
    visit("kind", &T::kind);
    visit("name", &T::name);
    visit("position", &T::position);
    visit("count", &T::count);
    visit("fate", &T::fate);
    visit("result", &T::result);
    visit("time_ns", &T::time);
    visit("due", &T::due);
    visit("saved", &T::saved);
    visit("inner", &T::inner);
    visit("progress", &T::progress);
  } else if constexpr (std::same_as<T, Save::Via>) {
    visit("command", &T::command);
    visit("trigger", &T::trigger);
    visit("targets", &T::targets);
    visit("cause", &T::cause, 2);
  } else if constexpr (std::same_as<T, SavedHistory>) {
    visit("name", &T::name);
    visit("states", &T::states);
  } else {
    static_assert(std::same_as<T, SavedEvent>);
    visit("name", &T::name);
    visit("kind", &T::kind);
    visit("delay_ns", &T::delay);
    visit("id", &T::id);
    visit("rank", &T::rank);
    visit("payload", &T::payload, 2);
  }
}

}  // namespace sceneflow::detail
