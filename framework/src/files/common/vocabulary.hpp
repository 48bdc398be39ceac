#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "flow/model.hpp"

// The keywords of the YAML and SCXML formats, and the model's values that they stand for.

namespace sceneflow::detail {

template <class Value>
struct Keyword {
  std::string_view text;
  Value value;
};

inline constexpr auto trigger_names =
    std::to_array<Keyword<Trigger>>({{"success", Trigger::success},
                                     {"fault", Trigger::fault},
                                     {"then", Trigger::outcome},
                                     {"after", Trigger::after},
                                     {"when", Trigger::when},
                                     {"on", Trigger::event}});

inline constexpr auto move_names = std::to_array<Keyword<Move>>({{"to", Move::to},
                                                                 {"push", Move::push},
                                                                 {"pop", Move::pop},
                                                                 {"replace", Move::replace},
                                                                 {"back", Move::back},
                                                                 {"best", Move::best},
                                                                 {"random", Move::random},
                                                                 {"pop_to", Move::pop_to},
                                                                 {"skip", Move::skip}});

constexpr bool has_one_target(Move move) noexcept {
  return move == Move::push || move == Move::replace || move == Move::pop_to;
}

inline constexpr auto yaml_lines =
    std::to_array<Keyword<Line::Kind>>({{"run", Line::Kind::run},
                                        {"flow", Line::Kind::run},
                                        {"wait", Line::Kind::wait},
                                        {"wait_for", Line::Kind::wait_for},
                                        {"skipped", Line::Kind::skipped},
                                        {"any", Line::Kind::any},
                                        {"all", Line::Kind::all},
                                        {"script", Line::Kind::sequence},
                                        {"fail", Line::Kind::fail}});

inline constexpr auto scxml_lines =
    std::to_array<Keyword<Line::Kind>>({{"do", Line::Kind::act},
                                        {"run", Line::Kind::run},
                                        {"wait", Line::Kind::wait},
                                        {"wait-for", Line::Kind::wait_for},
                                        {"skipped", Line::Kind::skipped},
                                        {"any", Line::Kind::any},
                                        {"all", Line::Kind::all},
                                        {"sequence", Line::Kind::sequence},
                                        {"fail", Line::Kind::fail}});

constexpr bool has_lines(Line::Kind kind) noexcept {
  return kind == Line::Kind::any || kind == Line::Kind::all || kind == Line::Kind::sequence;
}

inline constexpr auto history_names = std::to_array<Keyword<StateKind>>(
    {{"shallow", StateKind::shallow_history}, {"deep", StateKind::deep_history}});

inline constexpr auto yaml_actions = std::to_array<Keyword<Action::Kind>>(
    {{"set", Action::Kind::set}, {"send", Action::Kind::send}, {"send_up", Action::Kind::send_up}});

inline constexpr auto scxml_actions =
    std::to_array<Keyword<Action::Kind>>({{"script", Action::Kind::call},
                                          {"raise", Action::Kind::raise},
                                          {"send", Action::Kind::send},
                                          {"cancel", Action::Kind::cancel},
                                          {"log", Action::Kind::log},
                                          {"if", Action::Kind::choose},
                                          {"assign", Action::Kind::set},
                                          {"send", Action::Kind::send_up}});

using ActionList = std::vector<Action> State::*;

inline constexpr auto yaml_action_lists =
    std::to_array<Keyword<ActionList>>({{"enter", &State::on_enter},
                                        {"exit", &State::on_exit},
                                        {"suspend", &State::on_suspend},
                                        {"resume", &State::on_resume}});

inline constexpr auto scxml_action_lists =
    std::to_array<Keyword<ActionList>>({{"onentry", &State::on_enter},
                                        {"onexit", &State::on_exit},
                                        {"onsuspend", &State::on_suspend},
                                        {"onresume", &State::on_resume}});

template <class Value, std::size_t size>
std::optional<Value> value_for(const std::array<Keyword<Value>, size>& words,
                               std::string_view text) {
  for (const Keyword<Value>& word : words) {
    if (word.text == text) return word.value;
  }
  return std::nullopt;
}

/// Empty if there is none.
template <class Value, std::size_t size>
std::string keyword_for(const std::array<Keyword<Value>, size>& words, Value value) {
  for (const Keyword<Value>& word : words) {
    if (word.value == value) return std::string{word.text};
  }
  return {};
}

}  // namespace sceneflow::detail
