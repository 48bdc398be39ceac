#include "prover/situations.hpp"

#include <bit>

#include "quest/script_steps.hpp"

namespace sceneflow::detail::proving {
namespace {

constexpr std::size_t recent_controls = 4096;

void for_each_saved_command(auto& state, const auto& visit) {
  if (state.command) visit(*state.command);
  for (auto& command : state.with) visit(command);
  if (state.via) visit(state.via->command);
  if (state.exit_via) visit(*state.exit_via);
}

void for_each_entry(auto& progress, const auto& visit) {
  for (auto& entry : progress) {
    visit(entry);
    for_each_entry(entry.progress, visit);
  }
}

void for_each_inner(auto& state, const auto& visit) {
  for_each_saved_command(state, [&](auto& command) {
    for (auto& inner : command.inner) visit(inner);
    for_each_entry(command.progress, [&](auto& entry) {
      for (auto& inner : entry.inner) visit(inner);
    });
  });
}

/// A hash of what tells most saves apart, and a guess at the memory that one takes.
struct Digest {
  void add(std::uint64_t number) noexcept {
    hash = (std::rotl(hash, 23) ^ number) * 0x9e3779b97f4a7c15U;
  }
  void add(Duration time) noexcept { add(static_cast<std::uint64_t>(time.count())); }
  void add(const std::string& text) noexcept {
    if (!text.empty()) add(std::hash<std::string>{}(text));
    bytes += text.size();
  }

  void add(const Save::Entry& entry) noexcept {
    add(entry.name);
    add(entry.result);
    add(entry.time);
    add(static_cast<std::uint64_t>(entry.fate));
    bytes += sizeof entry + entry.inner.size() * sizeof(Save);
  }

  void add(const Save::State& state) noexcept {
    add(state.name);
    add(state.back);
    add(state.elapsed);
    add(state.rank * 2 + (state.suspended ? 1U : 0U));
    for (const SavedVariable& delay : state.delays) add(Duration{delay.value.whole});
    if (state.via) add(state.via->cause);
    for_each_saved_command(state, [this](const Save::Command& command) {
      add(command.rank * 2 + (command.finished ? 1U : 0U));
      for_each_entry(command.progress, [this](const Save::Entry& entry) { add(entry); });
      bytes += sizeof command + command.inner.size() * sizeof(Save);
    });
    bytes += sizeof state;
  }

  void add(const Save& rest) noexcept {
    for (const SavedHistory& history : rest.histories) {
      for (const std::string& state : history.states) add(state);
      bytes += sizeof history + history.states.size() * sizeof(std::string);
    }
    for (const SavedEvent& event : rest.events) {
      add(event.name);
      add(event.payload);
      add(event.delay);
    }
    bytes += sizeof rest + rest.events.size() * sizeof(SavedEvent) +
             rest.variables.size() * sizeof(SavedVariable);
  }

  std::uint64_t hash = 0;
  std::size_t bytes = 0;
};

template <class T>
std::uint32_t shelve(Shelf<T>& shelf, T& value, std::size_t& bytes) {
  Digest digest;
  digest.add(value);
  const std::size_t before = shelf.size();
  const std::uint32_t id = shelf.add(static_cast<std::size_t>(digest.hash), value);
  if (shelf.size() > before) bytes += digest.bytes + digest.bytes / 2;
  return id;
}

/// Of a script's times, only that of a `wait` which is under way bears on the future.
void forget_the_past(Save::State& state, bool keeps_way_back) {
  state.from.clear();
  if (!keeps_way_back) state.back.clear();
  for_each_saved_command(state, [](Save::Command& command) {
    command.elapsed = {};
    for_each_entry(command.progress, [](Save::Entry& entry) {
      if (entry.fate != Fate::running || entry.name != timer_step) entry.time = {};
    });
  });
}

}  // namespace

Situations::Situations(bool keeps_ways_back)
    : keeps_ways_back_(keeps_ways_back), built_(recent_controls) {
  controls_.add({});
  keys_.add(std::string{no_control});
}

std::pair<NodeId, bool> Situations::add(Save& save) {
  control_.clear();
  values_.clear();
  take_apart(save);
  key_.clear();
  put_number(key_, controls_.add(control_).first);
  return keys_.add(key_ += values_);
}

std::pair<NodeId, bool> Situations::add(ControlId control, std::span<const Value> variables) {
  values_.clear();
  put_number(values_, control);
  for (const Value& value : variables) put_value(value);
  return keys_.add(values_);
}

std::pair<NodeId, bool> Situations::add_end(bool is_goal) {
  return keys_.add(std::string{no_control, is_goal ? 'y' : 'n'});
}

/// Inner saves come before the state that they are in, so that is shelved without them.
void Situations::take_apart(Save& save) {
  for (SavedVariable& variable : save.variables) {
    put_value(variable.value);
    variable.value = {variable.value.type, 0, 0, {}};
  }
  std::vector<Save::State> states = std::exchange(save.states, {});
  save.previous.clear();
  save.time = {};
  save.random = 0;
  put_number(control_, shelve(rests_, save, shelved_bytes_));
  put_number(control_, states.size());
  for (Save::State& state : states) {
    std::vector<Save> inner_saves;
    for_each_inner(state, [&](Save& inner) { inner_saves.push_back(std::exchange(inner, {})); });
    forget_the_past(state, keeps_ways_back_);
    put_number(control_, shelve(states_, state, shelved_bytes_));
    for (Save& inner : inner_saves) take_apart(inner);
  }
}

void Situations::put_value(const Value& value) {
  if (value.type == ValueType::text) return put_number(values_, texts_.add(value.text).first);
  const bool is_number = value.type == ValueType::number;
  put_number(values_, is_number ? std::bit_cast<std::uint64_t>(value.number)
                                : static_cast<std::uint64_t>(value.whole));
}

ControlId Situations::control_of(NodeId node) const noexcept {
  std::string_view key = keys_[node];
  return take_id(key);
}

const Save& Situations::save_of(NodeId node) {
  std::string_view key = keys_[node];
  const ControlId control = take_id(key);
  Built& built = built_[control % built_.size()];
  if (built.control != control) {
    std::string_view parts = controls_[control];
    put_together(built.save, parts);
    built.control = control;
  }
  fill_values(built.save, key);
  return built.save;
}

void Situations::put_together(Save& save, std::string_view& control) const {
  std::vector<Save::State> states = std::move(save.states);  // for their memory
  save = rests_[take_id(control)];
  states.resize(take_id(control));
  for (Save::State& state : states) {
    state = states_[take_id(control)];
    for_each_inner(state, [&](Save& inner) { put_together(inner, control); });
  }
  save.states = std::move(states);
}

void Situations::fill_values(Save& save, std::string_view& values) const {
  for (auto& [name, value] : save.variables) {
    const std::uint64_t bits = take_number(values);
    if (value.type == ValueType::text) {
      value.text = texts_[static_cast<std::uint32_t>(bits)];
    } else if (value.type == ValueType::number) {
      value.number = std::bit_cast<double>(bits);
    } else {
      value.whole = static_cast<std::int64_t>(bits);
    }
  }
  for (Save::State& state : save.states) {
    for_each_inner(state, [&](Save& inner) { fill_values(inner, values); });
  }
}

std::size_t Situations::memory() const noexcept {
  return keys_.memory() + controls_.memory() + texts_.memory() + shelved_bytes_;
}

void for_each_inner_save(const Save::State& state, FunctionRef<void(const Save&)> visit) {
  for_each_inner(state, visit);
}

}  // namespace sceneflow::detail::proving
