#include "persist/restore_scripts.hpp"

#include <algorithm>

#include "persist/restore.hpp"

namespace sceneflow::detail {
namespace {

class ProgressReader {
  using Kind = Save::Entry::Kind;

 public:
  ProgressReader(Pool& pool, const std::weak_ptr<WaitOrder>& order) noexcept
      : pool_(pool), order_(order) {}

  /// That of a command or a step.
  [[nodiscard]] SharedProgress read(const std::vector<Save::Entry>& entries,
                                    Duration elapsed) const {
    SharedProgress progress = Progress::make(pool_);
    progress->elapsed = elapsed;
    fill(*progress, entries, progress->last_end);
    return progress;
  }

 private:
  void fill(Progress& progress, const std::vector<Save::Entry>& entries,
            std::optional<EndTime>& last_end) const {
    for (const Save::Entry& entry : entries) {
      if (entry.is_part()) {
        SharedProgress part = Progress::make(pool_);
        part->elapsed = entry.time;
        part->is_due = entry.due;
        part->has_lost = entry.fate == Fate::cut;
        fill(*part, entry.progress, last_end);
        (entry.kind == Kind::race ? progress.races : progress.branches)
            .insert_or_assign(entry.position, std::move(part));
      } else if (entry.kind == Kind::unknown) {
        progress.unknown.push_back({entry.position, entry.position + (entry.count - 1)});
      } else {
        add((entry.kind == Kind::step ? progress.steps : progress.subcommands).of(entry.name),
            entry, last_end);
      }
    }
    std::ranges::sort(progress.unknown, {}, &Progress::Range::last);
  }

  void add(Series& series, const Save::Entry& entry, std::optional<EndTime>& last_end) const {
    Stretch stretch{series.size() + entry.count, entry.fate, entry.result};
    if (entry.fate != Fate::running) {
      stretch.ended = {entry.time, entry.position};
      if (!last_end || last_end->is_before(stretch.ended)) last_end = stretch.ended;
    } else {
      stretch.inside = read(entry.progress, entry.time);
      stretch.inside->is_due = entry.due;
      stretch.inside->saved = entry.saved;
      if (!entry.inner.empty()) {
        stretch.inside->flow = std::make_shared<SavedInnerFlow>(entry.inner.front(), order_);
      }
    }
    series.stretches.push_back(std::move(stretch));
  }

  Pool& pool_;
  const std::weak_ptr<WaitOrder>& order_;
};

}  // namespace

void SavedInnerFlow::resume(Host& inner) const {
  auto& chart = static_cast<Chart&>(inner);
  Findings findings;
  check_snapshot(*chart.definition(), save, findings);
  if (findings.has_errors()) {
    return chart.owner()->fail(fault(Errc::misuse, findings.result().message()));
  }
  WaitOrder too_late{chart.pool()};
  const std::shared_ptr<WaitOrder> order = order_.lock();
  restore_inner_flow(chart, save, order ? *order : too_late);
}

SharedProgress restored_progress(Pool& pool, const Save::Command& saved,
                                 const std::weak_ptr<WaitOrder>& order) {
  return ProgressReader{pool, order}.read(saved.progress, saved.elapsed);
}

}  // namespace sceneflow::detail
