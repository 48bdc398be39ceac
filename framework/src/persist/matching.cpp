#include "persist/matching.hpp"

#include <algorithm>

namespace sceneflow::detail {

std::size_t timers_up_to(const CompiledState& state, std::optional<Duration> passed) {
  const auto is_over = [&](const Rule& rule) { return passed && rule.delay <= *passed; };
  return static_cast<std::size_t>(std::ranges::count_if(state.rules(Topic::after), is_over));
}

const Save::Command* saved_command(const Save::State& saved, const CommandSpec& command) {
  return saved.command && saved.command->name == command.name ? &*saved.command : nullptr;
}

const Save::Command* saved_exit_via(const Save::State& saved, const State& state) {
  const bool fits =
      saved.exit_via && state.exit_via && saved.exit_via->name == state.exit_via->name;
  return fits ? &*saved.exit_via : nullptr;
}

/// The second of a name finds the second of that name, wherever others have been added.
const Save::Command* saved_with(const Save::State& saved, const State& state,
                                std::size_t position) {
  const std::string& name = state.with[position].name;
  auto earlier =
      std::ranges::count(std::span{state.with}.first(position), name, &CommandSpec::name);
  for (const Save::Command& command : saved.with) {
    if (command.name == name && earlier-- == 0) return &command;
  }
  return nullptr;
}

}  // namespace sceneflow::detail
