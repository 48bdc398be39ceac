#include "prover/cell_codec.hpp"

#include <bit>

#include "prover/saved_commands.hpp"
#include "prover/wait_order.hpp"
#include "quest/script_steps.hpp"

namespace sceneflow::detail::proving {
namespace {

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
      for (const std::uint32_t rank : command.ranks) add(rank);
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
std::uint32_t intern(InternTable<T>& table, T& value, std::size_t& bytes) {
  Digest digest;
  digest.add(value);
  const std::size_t before = table.size();
  const std::uint32_t id = table.add(static_cast<std::size_t>(digest.hash), value);
  if (table.size() > before) bytes += digest.bytes + digest.bytes / 2;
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

void put_value(std::string& bytes, const Value& value) {
  put_number(bytes, static_cast<std::uint64_t>(value.type));
  if (value.type == ValueType::text) {
    put_number(bytes, value.text.size());
    bytes += value.text;
  } else if (value.type == ValueType::number) {
    put_number(bytes, std::bit_cast<std::uint64_t>(value.number));
  } else {
    put_number(bytes, static_cast<std::uint64_t>(value.whole));
  }
}

Value take_value(std::string_view& bytes) {
  Value value;
  value.type = static_cast<ValueType>(take_number(bytes));
  const std::uint64_t bits = take_number(bytes);
  if (value.type == ValueType::text) {
    value.text = bytes.substr(0, static_cast<std::size_t>(bits));
    bytes.remove_prefix(value.text.size());
  } else if (value.type == ValueType::number) {
    value.number = std::bit_cast<double>(bits);
  } else {
    value.whole = static_cast<std::int64_t>(bits);
  }
  return value;
}

}  // namespace

CellCodec::CellCodec(const Layout& layout, bool keeps_ways_back)
    : layout_(layout),
      keeps_ways_back_(keeps_ways_back),
      written_(layout.size()),
      unread_(layout.size()) {
  texts_.add({});
}

void CellCodec::encode(Save& save, std::string_view interleaving, Cells& cells) {
  for (std::string& text : written_) text.clear();
  written_[layout_.order_cell()] = interleaving;
  std::vector<Save::State> states = std::exchange(save.states, {});
  store_rest(save, root_region, false);
  for (Save::State& state : states) {
    store_state(state, state.name.empty() ? root_region
                                          : layout_.region_of(layout_.flow.index.find(state.name)));
  }
  cells.resize(layout_.size());
  for (CellId cell = 0; cell < layout_.size(); ++cell) {
    cells[cell] = texts_.add(written_[cell]).first;
  }
}

CellId CellCodec::cell_of(const Save& save, std::size_t variable, RegionId region,
                          bool is_inner) const {
  const std::string& name = save.variables[variable].name;
  return is_inner ? layout_.regions[region].variables.at(name)
                  : layout_.cell_of(layout_.flow.model.find_variable(name));
}

void CellCodec::store_rest(Save& save, RegionId region, bool is_inner) {
  for (std::size_t i = 0; i < save.variables.size(); ++i) {
    put_value(written_[cell_of(save, i, region, is_inner)],
              std::exchange(save.variables[i].value, {}));
  }
  save.previous.clear();
  save.time = {};
  save.random = 0;
  put_number(written_[region], intern(rests_, save, interned_bytes_));
}

/// Writes the number of the state without its inner saves, and then each of those.
void CellCodec::store_state(Save::State& state, RegionId region) {
  std::vector<Save> inner_saves;
  for_each_inner(state, [&](Save& inner) { inner_saves.push_back(std::exchange(inner, {})); });
  forget_the_past(state, keeps_ways_back_);
  put_number(written_[region], intern(states_, state, interned_bytes_));
  for (Save& inner : inner_saves) {
    std::vector<Save::State> states = std::exchange(inner.states, {});
    store_rest(inner, region, true);
    put_number(written_[region], states.size());
    for (Save::State& each : states) store_state(each, region);
  }
}

const Save& CellCodec::decode(const Cells& cells) {
  for (CellId cell = 0; cell < layout_.size(); ++cell) unread_[cell] = texts_[cells[cell]];
  fetch_rest(save_, root_region, false);
  std::size_t count = 0;
  fetch_region(root_region, count);
  save_.states.resize(count);
  interleave(save_, layout_, unread_[layout_.order_cell()]);
  return save_;
}

/// Fills `save_.states` from index `count` on, and reuses the memory of those that are there.
void CellCodec::fetch_region(RegionId region, std::size_t& count) {
  while (!unread_[region].empty()) {
    Save::State& state =
        count < save_.states.size() ? save_.states[count] : save_.states.emplace_back();
    ++count;
    fetch_state(state, region);
    if (region + 1 == layout_.regions[region].end) continue;
    const StateId id = state.name.empty() ? root_state : layout_.flow.index.find(state.name);
    if (layout_.flow.table[id].shape != CompiledState::Shape::parallel) continue;
    for (const StateId child : layout_.flow.model.states[id].children) {
      if (layout_.region_of(child) != region) fetch_region(layout_.region_of(child), count);
    }
  }
}

void CellCodec::fetch_rest(Save& save, RegionId region, bool is_inner) {
  std::vector<Save::State> states = std::move(save.states);
  save = rests_[take_id(unread_[region])];
  save.states = std::move(states);
  for (std::size_t i = 0; i < save.variables.size(); ++i) {
    save.variables[i].value = take_value(unread_[cell_of(save, i, region, is_inner)]);
  }
}

void CellCodec::fetch_state(Save::State& state, RegionId region) {
  state = states_[take_id(unread_[region])];
  for_each_inner(state, [&](Save& inner) {
    fetch_rest(inner, region, true);
    inner.states.resize(take_id(unread_[region]));
    for (Save::State& each : inner.states) fetch_state(each, region);
  });
}

std::uint32_t CellCodec::number_of(const Value& value) {
  std::string bytes;
  put_value(bytes, value);
  return texts_.add(bytes).first;
}

void CellCodec::for_each_value(std::uint32_t number, FunctionRef<void(Value&&)> visit) const {
  for (std::string_view bytes = texts_[number]; !bytes.empty();) visit(take_value(bytes));
}

}  // namespace sceneflow::detail::proving
