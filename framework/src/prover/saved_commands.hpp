#pragma once

#include <sceneflow/detail/function_ref.hpp>

#include "persist/save.hpp"

// Walks over a save. Only `for_each_save` descends into inner flows.

namespace sceneflow::detail::proving {

void for_each_saved_command(auto& state, const auto& visit) {
  if (state.command) visit(*state.command);
  for (auto& command : state.with) visit(command);
  if (state.via) visit(state.via->command);
  if (state.exit_via) visit(*state.exit_via);
}

void for_each_entry(auto& progress, const auto& visit) {
  for (auto& entry : progress) {
    visit(entry);
    for_each_entry(entry.progress, visit);
  }
}

/// Visits the saves of the flows that run directly inside a saved state.
void for_each_inner(auto& state, const auto& visit) {
  for_each_saved_command(state, [&](auto& command) {
    for (auto& inner : command.inner) visit(inner);
    for_each_entry(command.progress, [&](auto& entry) {
      for (auto& inner : entry.inner) visit(inner);
    });
  });
}

inline void for_each_save(Save& save, FunctionRef<void(Save&)> visit) {
  visit(save);
  for (Save::State& state : save.states) {
    for_each_inner(state, [&](Save& inner) { for_each_save(inner, visit); });
  }
}

}  // namespace sceneflow::detail::proving
