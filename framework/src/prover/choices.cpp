#include "prover/choices.hpp"

#include <limits>

#include "expression/placeholders.hpp"

namespace sceneflow::detail::proving {

void Choices::begin_step() noexcept {
  answers_.clear();
  asked_.clear();
  is_in_step_ = true;
}

bool Choices::try_next() noexcept {
  while (!forks.empty() && ++forks.back().taken == forks.back().ways) forks.pop_back();
  return !forks.empty();
}

std::size_t Choices::choose(std::size_t ways) {
  if (answers_.size() == forks.size()) forks.push_back({0, ways});
  return forks[answers_.size()].taken;
}

double Choices::answer(const Chart& flow, const Callback& asked, const Args* args) {
  if (!is_in_step_) return std::numeric_limits<double>::quiet_NaN();
  const Chart* asker = args != nullptr && has_placeholders(*args) ? &flow : nullptr;
  for (std::size_t i = 0; i < answers_.size(); ++i) {
    const auto [earlier, earlier_asker, is_outdated] = asked_[i];
    const bool same_args =
        asker == earlier_asker && (args == earlier || (args && earlier && *args == *earlier));
    if (answers_[i].name == asked.name && same_args && !is_outdated) return answers_[i].value;
  }
  auto value = static_cast<double>(choose(2));
  if (survey_.open_scores.contains(asked.name)) value = value != 0 ? 1e300 : -1e300;
  answers_.push_back({asked.name, value});
  asked_.push_back({args, asker});
  return value;
}

void Choices::forget_answers_to(const Chart& flow) noexcept {
  for (Asked& each : asked_) each.is_outdated = each.is_outdated || each.flow == &flow;
}

void Choices::forget_answers_about(std::string_view variable) {
  for (Asked& each : asked_) {
    if (each.args == nullptr) continue;
    for_each_placeholder(*each.args,
                         [&](std::string_view name, const Args& /*text*/, std::size_t /*offset*/) {
                           each.is_outdated = each.is_outdated || name == variable;
                         });
  }
}

double Choices::draw(std::span<const Target> targets) {
  if (!is_in_step_) return 0;
  std::vector<double> bounds{0};
  for (const Target& target : targets) {
    if (target.weight > 0) bounds.push_back(bounds.back() + target.weight);
  }
  const std::size_t taken = choose(bounds.size() - 1);
  const Answer drawn{{}, bounds[taken] / bounds.back(), bounds[taken + 1] / bounds.back()};
  answers_.push_back(drawn);
  asked_.push_back({});
  return (drawn.value + drawn.end) / 2;
}

}  // namespace sceneflow::detail::proving
