#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include <sceneflow/result.hpp>

namespace sceneflow::detail {

/// The files of one flow, with what they held at the last look. They are followed by path, so it
/// does not matter whether an editor writes in place or renames.
class WatchedFiles {
 public:
  /// Says whether any file has changed since the last look.
  bool look();

  /// Whether any file now differs from what `take` last gave for it.
  [[nodiscard]] bool has_news() const;

  /// What the file held at the last look. A new one is read now, and watched from now on.
  Result<std::string> take(const std::filesystem::path& path);

  /// Stops watching the files that were not taken since the last call.
  void drop_unused();

 private:
  struct File {
    std::filesystem::file_time_type written;
    std::uintmax_t size = 0;
    bool is_fresh = true;  // it could change again without getting another time
    Result<std::string> bytes{std::string{}};
    Result<std::string> taken{std::string{}};
    bool is_used = false;
  };

  static bool refresh(const std::filesystem::path& path, File& file);

  std::map<std::filesystem::path, File> files_;
};

}  // namespace sceneflow::detail
