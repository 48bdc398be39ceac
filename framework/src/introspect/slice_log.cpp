#include "introspect/slice_log.hpp"

#include <sceneflow/assert.hpp>

namespace sceneflow::detail {

SliceLog::Track SliceLog::take_track(std::string_view label) {
  const auto free = free_tracks_.find(label);
  if (free != free_tracks_.end() && !free->second.empty()) {
    return free->second.extract(free->second.begin()).value();
  }
  labels_.emplace_back(label);
  return static_cast<Track>(labels_.size() - 1);
}

void SliceLog::give_back(Track track) { free_tracks_[labels_[track]].insert(track); }

void SliceLog::add(Entry entry) {
  if (entries_.size() >= most_entries_) {
    Entry& oldest = entries_.front();
    std::vector<Entry>& begun = begun_earlier_[oldest.track];
    if (oldest.phase == Phase::begin) {
      begun.push_back(std::move(oldest));
    } else if (oldest.phase == Phase::end) {
      SCENEFLOW_ASSERT(!begun.empty(), "a slice begins before it ends");
      begun.pop_back();
    }
    entries_.pop_front();
  }
  entries_.push_back(std::move(entry));
}

void SliceLog::for_each(Duration now, FunctionRef<void(const Entry&)> visit) const {
  std::map<Track, std::vector<const Entry*>> open;
  const auto replay = [&](const Entry& entry) {
    if (entry.phase == Phase::begin) open[entry.track].push_back(&entry);
    if (entry.phase == Phase::end) open[entry.track].pop_back();
    visit(entry);
  };
  for (const auto& [track, begun] : begun_earlier_) {
    for (const Entry& entry : begun) replay(entry);
  }
  for (const Entry& entry : entries_) replay(entry);
  for (auto& [track, stack] : open) {
    for (; !stack.empty(); stack.pop_back()) {
      const Entry& begin = *stack.back();
      visit({Phase::end, track, now, begin.category, begin.name, {{"status", "running"}}});
    }
  }
}

}  // namespace sceneflow::detail
