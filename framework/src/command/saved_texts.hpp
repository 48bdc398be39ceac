#pragma once

#include <map>
#include <string>
#include <string_view>

#include "command/command_node.hpp"
#include "command/scope.hpp"

namespace sceneflow::detail {

/// What restored subcommands find in `cause().saved()`. It is a resource of their scope, so that a
/// text lasts as long as its command.
class SavedTexts {
 public:
  static void add(CommandNode& command, std::string_view text) {
    Scope& scope = Scope::around(command);
    if (scope.find<SavedTexts>() == nullptr) scope.keep<SavedTexts>();
    scope.find<SavedTexts>()->texts_.emplace(
        &command, Text{Access::make<Handle>(command), std::string{text}});
  }

  [[nodiscard]] static std::string_view find(const Scope& scope,
                                             const CommandNode& command) noexcept {
    const auto* saved = scope.find<SavedTexts>();
    if (saved == nullptr) return {};
    const auto found = saved->texts_.find(&command);
    return found != saved->texts_.end() ? found->second.text : std::string_view{};
  }

 private:
  struct Text {
    Handle command;  // keeps its address from being used again
    std::string text;
  };

  std::map<const CommandNode*, Text> texts_;
};

}  // namespace sceneflow::detail
