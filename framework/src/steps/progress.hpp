#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sceneflow/duration.hpp>

#include "command/command_node.hpp"
#include "steps/fate.hpp"
#include "steps/script_host.hpp"

// What a script has done so far. A save holds this, and a restored script reads it as it goes.

namespace sceneflow::detail {

class Journal;

/// The result of a subcommand that runs again because a save cannot hold its outcome.
inline constexpr std::string_view no_text_form = "?";

/// When something has ended, in the step or command around it.
struct EndTime {
  Duration age{};
  std::uint32_t turn = 0;   // how many had ended at that age before it
  std::uint64_t joins = 0;  // as `Progress::joins`

  [[nodiscard]] bool is_before(const EndTime& other) const noexcept {
    return std::pair{age, turn} < std::pair{other.age, other.turn};
  }
};

/// Some steps of one name, or subcommands of one type, that came in a row and had the same fate.
/// One that is running is alone.
struct Stretch {
  [[nodiscard]] bool has_ended() const noexcept {
    return fate == Fate::finished || fate == Fate::cut;
  }

  std::uint64_t end = 0;  // how many there have been, with these
  Fate fate = Fate::finished;
  std::string result{};
  EndTime ended{};                 // of the last one
  CommandNode* command = nullptr;  // a subcommand that is running now
  SharedProgress inside{};  // of a running step, or of a saved subcommand until it is spawned again
};

/// All the steps of one name, or all the subcommands of one type, in their order.
class SCENEFLOW_API Series {
 public:
  explicit Series(Pool& pool) noexcept : stretches(&pool) {}

  [[nodiscard]] std::uint64_t size() const noexcept {
    return stretches.empty() ? 0 : stretches.back().end;
  }
  /// Null if it has not come yet, not even before a save.
  [[nodiscard]] Stretch* find(std::uint64_t index) noexcept {
    return index < size() ? &search(index) : nullptr;
  }
  /// Gives the one at `index`, which may be a new last one, a stretch of its own.
  Stretch& single_out(std::uint64_t index);

  /// Notes how a step has ended. If it has been singled out, this needs no memory.
  void end_step(std::uint64_t index, Fate fate, std::string&& result, EndTime time) {
    Stretch* last = index > 0 && index == size() ? &stretches.back() : nullptr;
    if (last == nullptr || last->fate != fate || last->ended.joins != time.joins ||
        last->result != result) {
      return end_step_apart(index, fate, std::move(result), time);
    }
    ++last->end;
    last->ended = time;
  }
  /// The same for a subcommand. The newest stay apart, for the order in which they have ended.
  void end_subcommand(Stretch& stretch, Fate fate, std::string&& result, EndTime time) noexcept;

  std::pmr::vector<Stretch> stretches;
  std::uint64_t passed = 0;  // how many the script has come to since it was started or restored

 private:
  static constexpr std::size_t kept_apart = 32;

  Stretch& search(std::uint64_t index) noexcept;
  SCENEFLOW_NOINLINE void end_step_apart(std::uint64_t index, Fate fate, std::string&& result,
                                         EndTime time);
  void join(std::size_t first, std::size_t end) noexcept;

  std::size_t join_at_ = 2 * kept_apart;
};

/// Series by their names.
class SCENEFLOW_API SeriesMap {
 public:
  explicit SeriesMap(Pool& pool) noexcept : series_(&pool), index_(&pool) {}

  /// `hash` is that of `hash_name`.
  Series& of(std::string_view name, std::uint32_t hash) {
    if (Item* item = index_.empty() ? nullptr : index_[hash & (index_.size() - 1)];
        item != nullptr && item->first.text == name) {
      return item->second;
    }
    return search(name, hash);
  }
  Series& of(std::string_view name) { return of(name, hash_name(name).whole); }
  [[nodiscard]] Series* find(std::string_view name) noexcept;
  [[nodiscard]] bool empty() const noexcept { return series_.empty(); }

  /// Sorted by name.
  [[nodiscard]] std::map<std::string_view, const Series*> all() const;

 private:
  template <class Text>
  struct Name {
    std::uint32_t hash;
    Text text;
  };
  struct Less {
    using is_transparent = void;
    bool operator()(const auto& left, const auto& right) const noexcept {
      if (left.hash != right.hash) return left.hash < right.hash;
      return std::string_view{left.text} < std::string_view{right.text};
    }
  };

  using Item = std::pair<const Name<std::pmr::string>, Series>;

  static constexpr std::size_t probes = 4;

  SCENEFLOW_NOINLINE Series& search(std::string_view name, std::uint32_t hash);
  void put_in_index(Item& item) noexcept;

  std::pmr::map<Name<std::pmr::string>, Series, Less> series_;
  /// A short cut: most items lie in the first `probes` slots from their hash. Names whose hashes
  /// collide, as those of a hostile save may, are left to the map.
  std::pmr::vector<Item*> index_;
};

/// The flow of a saved `RunFlow` that is a subcommand.
class SavedFlow {
 public:
  /// Takes the place of the inner flow's start.
  virtual void resume(Host& inner) const = 0;

 protected:
  ~SavedFlow() = default;
};

/// The progress of a command, or of a step, a branch or a race in it.
struct SCENEFLOW_API Progress {
  /// Spawns from the `first` to the `last`, counted from 1.
  struct Range {
    std::uint32_t first;
    std::uint32_t last;
  };

  using Parts = std::pmr::map<std::uint32_t, SharedProgress>;

  explicit Progress(Pool& pool) noexcept
      : steps(pool), subcommands(pool), branches(&pool), races(&pool), unknown(&pool) {}
  static SharedProgress make(Pool& pool);

  [[nodiscard]] bool has_steps() const noexcept;
  [[nodiscard]] bool is_unknown(std::uint32_t spawn) const noexcept;

  SeriesMap steps;
  SeriesMap subcommands;
  Parts branches;  // of all its joins, by their positions
  /// Each race inside a step has branches of its own, by its number. So it does not matter how far
  /// a catch-up takes a loser that was cut at the very moment of one of its deadlines.
  Parts races;
  std::uint32_t races_begun = 0;

  // Of a command, a step, or a branch of a race in a step.
  const Journal* journal = nullptr;  // while it runs
  Duration elapsed{};                // `Journal::time_to_save` when it last ran
  bool has_lost = false;             // it is such a branch, and has been terminated
  bool is_due = false;  // it was saved with a deadline that had come, but had not had its turn

  // Of a command or a step.
  std::optional<EndTime> last_end;
  /// How often a join or a race has begun or ended directly in it, if it is or lies in a step. A
  /// catch-up must know when each did, so steps with one between them are not made one stretch.
  std::uint64_t joins = 0;

  // Of a command.
  std::pmr::vector<Range> unknown;  // what it had spawned and seen end before it had a journal
  std::string saved;                // what its `on_save` gave, until it is spawned again
  std::shared_ptr<const SavedFlow> flow;  // likewise
};

}  // namespace sceneflow::detail
