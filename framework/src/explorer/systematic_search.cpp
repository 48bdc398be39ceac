#include "explorer/systematic_search.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "explorer/sort_by.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// The search is breadth first up to this many times `ExplorerSettings::steps` steps or states from
/// the start.
constexpr std::size_t breadth_first_depth = 8;

/// A transition may be impossible to take, so its state is worth only this many places.
constexpr std::size_t most_places_for_a_state = 16;

class SystematicSearch {
 public:
  SystematicSearch(Search& search, FunctionRef<void()> on_progress)
      : search_(search), on_progress_(on_progress) {}

  std::vector<StartingPoint> run() && {
    for (const StartingPoint& point : search_breadth_first()) search_depth_first(point);
    return std::move(reached_);
  }

 private:
  /// A place of the breadth-first search.
  struct Queued {
    StartingPoint point;
    bool is_gain;  // getting here covered something for the first time
    bool is_deep;
  };

  /// A place of the depth-first search.
  struct Frame {
    StartingPoint point;
    std::vector<std::size_t> states;  // whose untaken transitions make the place worth searching
    std::vector<Option*> options;     // that are left, the best last
  };

  /// Gives the places that it has left out: those that are too deep, and those that it gave up on.
  /// Regions multiply the situations. So once it has long covered nothing new, it goes on only from
  /// the places at which it covered something.
  std::vector<StartingPoint> search_breadth_first() {
    const ExplorerSettings& settings = search_.settings;
    std::multimap<std::size_t, Queued> queue;  // by depth, and then first in, first out
    const auto enqueue = [&](Walk& walk, bool is_gain) {
      const std::size_t depth = walk.run().schedule().steps.size();
      if (walk.here() == nullptr || walk.here()->depth <= depth) return;
      walk.here()->depth = depth;
      // One wait may lead through many states. Going round in a small flow makes no place deep.
      const std::size_t states = std::min(walk.run().entered().size(), search_.flows.state_count());
      const bool is_deep = std::max(depth, states) / breadth_first_depth >= settings.steps;
      queue.emplace(depth, Queued{walk.starting_point(), is_gain, is_deep});
    };
    Walk first{search_, StoredSchedule{settings.machine.seed}};
    enqueue(first, true);

    std::vector<StartingPoint> left_out;
    while (!queue.empty()) {
      const auto [point, is_gain, is_deep] = queue.extract(queue.begin()).mapped();
      if (point.situation->depth < point.schedule.length) continue;
      const bool is_worth_it = is_gain || search_.runs_since_gain() < settings.runs / 4;
      if (!is_worth_it || is_deep) {
        left_out.push_back(point);
        continue;
      }
      for (Option& option : point.situation->options) {
        if (option.kind == Option::Kind::background || option.kind == Option::Kind::pause) continue;
        Walk walk{search_, point.schedule};
        if (walk.here() != point.situation) continue;  // the game is not deterministic
        enqueue(walk, walk.take(option));
      }
      reached_.push_back(point);
      on_progress_();
    }
    return left_out;
  }

  void search_depth_first(const StartingPoint& start) {
    std::vector<Frame> stack{frame_for(start)};
    if (!stack.back().states.empty()) reached_.push_back(start);
    std::optional<Walk> walk;
    while (!stack.empty()) {
      Frame& frame = stack.back();
      if (frame.options.empty() || std::ranges::none_of(frame.states, [&](std::size_t state) {
            return search_.results.has_untaken_transition(state);
          })) {
        stack.pop_back();
        continue;
      }
      Option& option = *frame.options.back();
      frame.options.pop_back();
      if (!walk || walk->here() != frame.point.situation) {
        walk.emplace(search_, frame.point.schedule);
        if (walk->here() != frame.point.situation) continue;  // the game is not deterministic
      }
      walk->take(option);
      on_progress_();
      if (walk->here() == nullptr || walk->here()->depth != unknown) continue;
      walk->here()->depth = walk->run().schedule().steps.size();
      reached_.push_back(walk->starting_point());
      stack.push_back(frame_for(reached_.back()));
    }
  }

  Frame frame_for(const StartingPoint& point) {
    Frame frame{point, {}, {}};
    places_.resize(search_.flows.state_count());
    for (const std::size_t state : point.situation->states) {
      if (!search_.results.has_untaken_transition(state)) continue;
      if (++places_[state] <= most_places_for_a_state) frame.states.push_back(state);
    }
    for (Option& option : point.situation->options) {
      if (option.kind == Option::Kind::awaited || option.kind == Option::Kind::fault) {
        frame.options.push_back(&option);
      }
    }
    sort_by(frame.options, [this](const Option* option) { return merit(*option); });
    return frame;
  }

  /// An option that leaves the place behind for a known one costs a replay, so those come last.
  [[nodiscard]] std::size_t merit(const Option& option) const {
    if (!option.transition) return option.kind == Option::Kind::awaited ? 2 : 0;
    if (search_.results.has_taken(*option.transition)) return 0;
    const auto is_entered = [&](std::size_t state) { return search_.results.has_entered(state); };
    const FlowIndex::Edge& edge = search_.flows.transitions()[*option.transition];
    return std::ranges::all_of(edge.targets, is_entered) ? 1 : 3;
  }

  Search& search_;
  FunctionRef<void()> on_progress_;
  std::vector<StartingPoint> reached_;
  std::vector<std::size_t> places_;  // of the depth-first search, by state
};

}  // namespace

std::vector<StartingPoint> search_systematically(Search& search, FunctionRef<void()> on_progress) {
  return SystematicSearch{search, on_progress}.run();
}

}  // namespace sceneflow::detail::exploring
