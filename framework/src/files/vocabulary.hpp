#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "flow/model.hpp"

// The words that both formats have for the model's terms.

namespace sceneflow::detail {

template <class Term>
struct Word {
  std::string_view text;
  Term term;
};

inline constexpr auto trigger_names = std::to_array<Word<Trigger>>({{"success", Trigger::success},
                                                                    {"fault", Trigger::fault},
                                                                    {"then", Trigger::outcome},
                                                                    {"after", Trigger::after},
                                                                    {"when", Trigger::when},
                                                                    {"on", Trigger::event}});

inline constexpr auto move_names = std::to_array<Word<Move>>({{"to", Move::to},
                                                              {"push", Move::push},
                                                              {"pop", Move::pop},
                                                              {"replace", Move::replace},
                                                              {"back", Move::back},
                                                              {"best", Move::best},
                                                              {"random", Move::random}});

inline constexpr auto history_names = std::to_array<Word<StateKind>>(
    {{"shallow", StateKind::shallow_history}, {"deep", StateKind::deep_history}});

inline constexpr auto scxml_actions =
    std::to_array<Word<Action::Kind>>({{"script", Action::Kind::call},
                                       {"raise", Action::Kind::raise},
                                       {"send", Action::Kind::send},
                                       {"cancel", Action::Kind::cancel},
                                       {"log", Action::Kind::log},
                                       {"if", Action::Kind::choose}});

using ActionList = std::vector<Action> State::*;

inline constexpr auto yaml_moments =
    std::to_array<Word<ActionList>>({{"enter", &State::on_enter},
                                     {"exit", &State::on_exit},
                                     {"suspend", &State::on_suspend},
                                     {"resume", &State::on_resume}});

inline constexpr auto scxml_moments =
    std::to_array<Word<ActionList>>({{"onentry", &State::on_enter},
                                     {"onexit", &State::on_exit},
                                     {"onsuspend", &State::on_suspend},
                                     {"onresume", &State::on_resume}});

template <class Term, std::size_t size>
std::optional<Term> term_for(const std::array<Word<Term>, size>& words, std::string_view text) {
  for (const Word<Term>& word : words) {
    if (word.text == text) return word.term;
  }
  return std::nullopt;
}

/// Empty if there is none.
template <class Term, std::size_t size>
std::string word_for(const std::array<Word<Term>, size>& words, Term term) {
  for (const Word<Term>& word : words) {
    if (word.term == term) return std::string{word.text};
  }
  return {};
}

}  // namespace sceneflow::detail
