#include "steps/progress.hpp"

#include <algorithm>
#include <bit>

namespace sceneflow::detail {
namespace {

void end_as(Stretch& stretch, Fate fate, std::string&& result, EndTime time) noexcept {
  stretch = {stretch.end, fate, std::move(result), time};
}

}  // namespace

Stretch& Series::search(std::uint64_t index) noexcept {
  return *std::ranges::upper_bound(stretches, index, {}, &Stretch::end);
}

Stretch& Series::single_out(std::uint64_t index) {
  SCENEFLOW_ASSERT(index <= size(), "they come in their order");
  if (index == size()) return stretches.emplace_back(Stretch{index + 1, Fate::cut});
  for (const std::uint64_t bound : {index, index + 1}) {
    const auto at = std::ranges::lower_bound(stretches, bound, {}, &Stretch::end);
    if (bound == 0 || at->end == bound) continue;
    Stretch before = *at;
    before.end = bound;
    stretches.insert(at, std::move(before));
  }
  return search(index);
}

void Series::end_step_apart(std::uint64_t index, Fate fate, std::string&& result, EndTime time) {
  Stretch& stretch = single_out(index);
  end_as(stretch, fate, std::move(result), time);
  const auto at = static_cast<std::size_t>(&stretch - stretches.data());
  if (at > 0) join(at - 1, at + 1);
}

void Series::end_subcommand(Stretch& stretch, Fate fate, std::string&& result,
                            EndTime time) noexcept {
  end_as(stretch, fate, std::move(result), time);
  if (stretches.size() < join_at_ || time.joins > 0) return;
  join(0, stretches.size() - kept_apart);
  join_at_ = 2 * stretches.size();
}

/// Makes one of each row of like stretches in that range.
void Series::join(std::size_t first, std::size_t end) noexcept {
  std::size_t kept = first;
  for (std::size_t i = first + 1; i < end; ++i) {
    Stretch& last = stretches[kept];
    Stretch& next = stretches[i];
    if (next.fate != Fate::running && next.fate == last.fate &&
        next.ended.joins == last.ended.joins && next.result == last.result) {
      last.end = next.end;
      if (last.ended.is_before(next.ended)) last.ended = next.ended;
    } else if (++kept != i) {
      stretches[kept] = std::move(next);
    }
  }
  const auto place = [this](std::size_t i) { return stretches.begin() + std::ptrdiff_t(i); };
  stretches.erase(place(kept + 1), place(end));
}

Series* SeriesMap::find(std::string_view name) noexcept {
  const auto found = series_.find(Name<std::string_view>{hash_name(name).whole, name});
  return found != series_.end() ? &found->second : nullptr;
}

Series& SeriesMap::search(std::string_view name, std::uint32_t hash) {
  for (std::size_t i = 1; i < probes && !index_.empty(); ++i) {
    Item* item = index_[(hash + i) & (index_.size() - 1)];
    if (item != nullptr && item->first.hash == hash && item->first.text == name) {
      return item->second;
    }
  }
  const auto found = series_.find(Name<std::string_view>{hash, name});
  if (found != series_.end()) return found->second;

  if (const std::size_t slots = probes * (series_.size() + 1); slots > index_.size()) {
    index_.assign(std::bit_ceil(slots), nullptr);
    for (Item& item : series_) put_in_index(item);
  }
  auto& pool = static_cast<Pool&>(*series_.get_allocator().resource());
  Item& added = *series_.try_emplace({hash, std::pmr::string{name, &pool}}, pool).first;
  put_in_index(added);
  return added.second;
}

void SeriesMap::put_in_index(Item& item) noexcept {
  for (std::size_t i = 0; i < probes; ++i) {
    Item*& slot = index_[(item.first.hash + i) & (index_.size() - 1)];
    if (slot != nullptr) continue;
    slot = &item;
    return;
  }
}

std::map<std::string_view, const Series*> SeriesMap::all() const {
  std::map<std::string_view, const Series*> sorted;
  for (const auto& [name, series] : series_) sorted.emplace(name.text, &series);
  return sorted;
}

SharedProgress Progress::make(Pool& pool) {
  return std::allocate_shared<Progress>(std::pmr::polymorphic_allocator<>{&pool}, pool);
}

bool Progress::has_steps() const noexcept {
  const auto has = [](const auto& each) { return each.second->has_steps(); };
  return !steps.empty() || std::ranges::any_of(branches, has) || std::ranges::any_of(races, has);
}

bool Progress::is_unknown(std::uint32_t spawn) const noexcept {
  const auto found = std::ranges::lower_bound(unknown, spawn, {}, &Range::last);
  return found != unknown.end() && found->first <= spawn;
}

}  // namespace sceneflow::detail
