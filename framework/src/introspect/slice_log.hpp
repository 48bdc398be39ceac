#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/detail/function_ref.hpp>
#include <sceneflow/duration.hpp>

namespace sceneflow::detail {

/// The newest beginnings, ends and marks of a run, on numbered tracks.
///
/// The slices of one track nest. When the bound drops a beginning, that is kept aside until its end
/// is dropped too, so no end is ever without one.
class SCENEFLOW_API SliceLog {
 public:
  using Track = std::uint32_t;
  enum class Phase : char { begin = 'B', end = 'E', mark = 'i' };

  struct Entry {
    Phase phase;
    Track track;
    Duration time;
    const char* category;
    std::string name;
    std::vector<std::pair<const char*, std::string>> facts{};
  };

  explicit SliceLog(std::size_t most_entries) noexcept : most_entries_(most_entries) {}

  /// The first track of that label that is not in use, or else a new one.
  Track take_track(std::string_view label);
  void give_back(Track track);
  [[nodiscard]] const std::string& label_of(Track track) const { return labels_[track]; }

  /// An end belongs to the last slice that is open on its track.
  void add(Entry entry);

  /// Visits the entries in order, and then an end at `now` for each slice that is still open.
  void for_each(Duration now, FunctionRef<void(const Entry&)> visit) const;

 private:
  std::size_t most_entries_;
  std::deque<Entry> entries_;
  std::map<Track, std::vector<Entry>> begun_earlier_;
  std::vector<std::string> labels_;  // by track
  std::map<std::string, std::set<Track>, std::less<>> free_tracks_;
};

}  // namespace sceneflow::detail
