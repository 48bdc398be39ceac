#include "persist/save.hpp"

namespace sceneflow {

const char* detail::flaw_of(const Save::Entry& entry) noexcept {
  using enum Save::Entry::Kind;
  const bool is_running = entry.fate == Fate::running;
  const bool is_subcommand = entry.kind == subcommand;
  if (entry.count == 0) return "must have a count of 1 or more";
  if (is_running && entry.count > 1) return "is running, and so must have a count of 1";
  if (entry.time < Duration::zero() || entry.time > longest_saved_time) {
    return "has a time that is negative or over 100 years";
  }
  const bool may_be_cut = entry.kind == step || entry.kind == branch;
  const bool fits = entry.fate == Fate::finished || (entry.fate == Fate::cut && may_be_cut) ||
                    (is_running && entry.kind == step);
  if (!is_subcommand && !fits) {
    return "has a fate that its kind cannot have";
  }
  if (!entry.progress.empty() && !is_running && !entry.is_part()) {
    return "has progress, but is not running";
  }
  if ((!entry.saved.empty() || !entry.inner.empty()) && !(is_subcommand && is_running)) {
    return "has what only a running subcommand has";
  }
  if (entry.kind == unknown && (entry.position == 0 || entry.count - 1 > ~entry.position)) {
    return "counts spawns that cannot have been";
  }
  return entry.inner.size() > 1 ? "has more than one inner flow" : nullptr;
}

Snapshot detail::make_snapshot(Save save) {
  return Access::make<Snapshot>(std::make_shared<const Save>(std::move(save)));
}

const detail::Save& detail::save_of(const Snapshot& snapshot) noexcept {
  static const Save empty;
  const std::shared_ptr<const Save>& save = Access::impl(snapshot);
  return save ? *save : empty;
}

bool Snapshot::operator==(const Snapshot& other) const {
  return detail::save_of(*this) == detail::save_of(other);
}

}  // namespace sceneflow
