#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/place.hpp"
#include "persist/save.hpp"
#include "steps/journal.hpp"

namespace sceneflow::detail {

/// The part of a snapshot that saves what is below a state's commands: their steps and subcommands.
/// A command that has neither steps nor a subcommand with something to save gets nothing.
class CommandSaver {
 public:
  /// `saved` has the command's own text already.
  void save_script(CommandNode& command, Save::Command& saved);
  /// For a script that has ended.
  void save_script(const Progress& progress, Save::Command& saved);

  void warn_of_lost(const CommandNode& command, const char* why);

  Findings findings;

 protected:
  ~CommandSaver() = default;

  /// These two call the game's `on_save`, which may end any command.
  virtual std::string text_of(CommandNode& command) = 0;
  virtual void add_inner_flow(CommandNode& command, std::vector<Save>& inner) = 0;

 private:
  using Entries = std::vector<Save::Entry>;
  using Running = std::map<const CommandNode*, Save::Entry>;

  void describe(CommandNode& command, const std::string& text, Duration& elapsed, Entries& entries);
  Running describe_subcommands(CommandNode& owner);
  void add_entries(const Progress& progress, Running& running, Entries& entries);
  Save::Entry entry_for(const Stretch& stretch, Running& running);
  void count(const Entries& entries);

  std::uint64_t steps_ = 0;
};

}  // namespace sceneflow::detail
