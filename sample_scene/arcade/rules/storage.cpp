#include "rules/storage.hpp"

#include <cstdlib>
#include <fstream>

namespace arcade {
namespace {

/// The folder `below` the one that an environment variable names. Empty if it names none.
std::filesystem::path folder_in(const char* variable, const char* below) {
  const char* value = std::getenv(variable);
  const std::filesystem::path base = value != nullptr ? value : "";
  return base.is_absolute() ? base / below : std::filesystem::path{};
}

}  // namespace

std::filesystem::path data_folder() {
  if (auto chosen = folder_in("XDG_DATA_HOME", "sceneflow"); !chosen.empty()) return chosen;
#if defined(_WIN32)
  return folder_in("APPDATA", "sceneflow");
#elif defined(__APPLE__)
  return folder_in("HOME", "Library/Application Support/sceneflow");
#else
  return folder_in("HOME", ".local/share/sceneflow");
#endif
}

sceneflow::Outcome replace_file(const std::filesystem::path& file, std::string_view text) {
  if (!file.has_parent_path()) return sceneflow::fault("no folder to save in: set XDG_DATA_HOME");

  const auto draft = std::filesystem::path{file} += ".new";
  std::error_code error;
  create_directories(file.parent_path(), error);
  if (!error && !(std::ofstream{draft} << text << std::flush)) {
    error = make_error_code(std::errc::io_error);
  }
  if (!error) rename(draft, file, error);
  if (!error) return sceneflow::success();
  return sceneflow::fault(error, "cannot write " + file.string() + ": " + error.message());
}

}  // namespace arcade
