#include "prover/step_cache.hpp"

#include <algorithm>

namespace sceneflow::detail::proving {

std::optional<std::string_view> StepCache::find(std::string_view question,
                                                const Situation& situation) {
  question_ = tables_.questions.add(question).first;
  tables_.masks_of.resize(tables_.questions.size(), no_mask);
  if (tables_.masks_of[question_] == no_mask) return std::nullopt;
  make_case(situation);
  const std::optional<std::uint32_t> known = tables_.cases.find(case_);
  return known ? std::optional{tables_.answers[tables_.answers_of[*known]]} : std::nullopt;
}

void StepCache::store(const Situation& situation, const std::vector<bool>& reads,
                      std::string_view answer) {
  if (memory() > most_) {
    tables_ = {};
    return;
  }
  std::uint32_t& mask = tables_.masks_of[question_];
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
  make_case(situation);
  if (tables_.cases.add(case_).second) {
    tables_.answers_of.push_back(tables_.answers.add(answer).first);
  }
}

void StepCache::make_case(const Situation& situation) {
  const std::uint32_t id = tables_.masks_of[question_];
  const Mask& mask = tables_.masks[id];
  case_.clear();
  put_number(case_, question_);
  put_number(case_, id);
  for (const CellId cell : mask.cells) put_number(case_, situation.cells[cell]);
  // A region that completes looks at those beside it. That makes no difference while one of them
  // is unfinished, and has no part in the step.
  const auto is_in_the_way = [&](RegionId region) {
    return situation.cells[region] == 0 || (situation.is_unfinished[region] && !mask.has[region]);
  };
  for (const std::vector<RegionId>& fork : layout_.forks) {
    if (std::ranges::any_of(fork, is_in_the_way)) {
      put_number(case_, 0);
    } else {
      for (const RegionId region : fork) put_number(case_, situation.cells[region]);
    }
  }
}

std::size_t StepCache::memory() const noexcept {
  return tables_.questions.memory() + tables_.cases.memory() + tables_.answers.memory() +
         sizeof(std::uint32_t) * (tables_.masks_of.capacity() + tables_.answers_of.capacity()) +
         tables_.masks.size() * (200 + sizeof(CellId) * layout_.size());
}

}  // namespace sceneflow::detail::proving
