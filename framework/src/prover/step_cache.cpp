#include "prover/step_cache.hpp"

#include <algorithm>

namespace sceneflow::detail::proving {

std::optional<std::string_view> StepCache::find(std::string_view query,
                                                const Situation& situation) {
  query_ = tables_.queries.add(query).first;
  tables_.masks_of.resize(tables_.queries.size(), no_mask);
  if (tables_.masks_of[query_] == no_mask) return std::nullopt;
  make_key(situation);
  const std::optional<std::uint32_t> known = tables_.keys.find(key_);
  return known ? std::optional{tables_.answers[tables_.answers_of[*known]]} : std::nullopt;
}

void StepCache::store(const Situation& situation, const std::vector<bool>& reads,
                      std::string_view answer) {
  if (memory() > most_) {
    tables_ = {};
    return;
  }
  std::uint32_t& mask = tables_.masks_of[query_];
  Mask wider{reads, {}};
  if (mask != no_mask) {
    for (const CellId cell : tables_.masks[mask].cells) wider.has[cell] = true;
  }
  const auto [entry, is_new] =
      tables_.mask_ids.try_emplace(wider.has, static_cast<std::uint32_t>(tables_.masks.size()));
  mask = entry->second;
  if (is_new) {
    for (CellId cell = 0; cell < layout_.size(); ++cell) {
      if (wider.has[cell]) wider.cells.push_back(cell);
    }
    tables_.masks.push_back(std::move(wider));
  }
  make_key(situation);
  if (tables_.keys.add(key_).second) {
    tables_.answers_of.push_back(tables_.answers.add(answer).first);
  }
}

void StepCache::make_key(const Situation& situation) {
  const std::uint32_t id = tables_.masks_of[query_];
  const Mask& mask = tables_.masks[id];
  key_.clear();
  put_number(key_, query_);
  put_number(key_, id);
  for (const CellId cell : mask.cells) put_number(key_, situation.cells[cell]);
  // A parallel state completes only if all its regions have. It cannot while it is inactive, or
  // while a region that the step does not read is unfinished. Otherwise all its regions count.
  const auto blocks_completion = [&](RegionId region) {
    return situation.cells[region] == 0 || (situation.is_unfinished[region] && !mask.has[region]);
  };
  for (const std::vector<RegionId>& regions : layout_.parallels) {
    if (std::ranges::any_of(regions, blocks_completion)) {
      put_number(key_, 0);
    } else {
      for (const RegionId region : regions) put_number(key_, situation.cells[region]);
    }
  }
}

std::size_t StepCache::memory() const noexcept {
  return tables_.queries.memory() + tables_.keys.memory() + tables_.answers.memory() +
         sizeof(std::uint32_t) * (tables_.masks_of.capacity() + tables_.answers_of.capacity()) +
         tables_.masks.size() * (200 + sizeof(CellId) * layout_.size());
}

}  // namespace sceneflow::detail::proving
