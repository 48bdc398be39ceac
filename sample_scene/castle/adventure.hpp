#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

#include <sceneflow/flow_watcher.hpp>

#include "castle/commands.hpp"

namespace castle {

/// A game in progress: it takes what the player types, and writes what happens. It knows no room.
class Adventure {
 public:
  /// Throws `std::invalid_argument` with the map's problems, if it has any.
  Adventure(const std::filesystem::path& map, std::filesystem::path save_file, std::ostream& out);

  void type(std::string_view line);
  [[nodiscard]] bool over() const { return machine_.finished(); }

 private:
  bool take_exit(const std::wstring& words);
  void refuse(const std::wstring& words);
  void pass_a_minute();
  void look();
  void save();
  void load();
  void report_edit(const sceneflow::Result<void>& edit);
  [[nodiscard]] std::string title_of(std::string_view room) const;
  [[nodiscard]] bool is_called(std::string_view room, const std::wstring& words) const;

  std::filesystem::path save_file_;
  std::ostream& out_;
  Player player_;
  sceneflow::Loop loop_;
  sceneflow::FlowWatcher<Player> map_;
  sceneflow::StateMachine<Player> machine_;
};

}  // namespace castle
