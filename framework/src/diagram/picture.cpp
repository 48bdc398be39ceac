#include "diagram/picture.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "core/utf8.hpp"
#include "diagram/captions.hpp"

namespace sceneflow::detail {
namespace {

using Part = Picture::End::Part;

constexpr std::size_t widest_label = 16;  // wider ones push the states apart
constexpr std::size_t widest_caption = 36;
constexpr std::size_t widest_inner_label = 60;  // of a transition without an arrow

std::vector<std::string> wrapped(const std::vector<std::string>& phrases, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& phrase : phrases) {
    if (lines.empty() || width_of(lines.back()) + 1 + width_of(phrase) > width) {
      lines.push_back(printable(phrase));
    } else {
      lines.back() += ' ' + printable(phrase);
    }
  }
  return lines;
}

Picture::Stroke stroke_of(const Transition& transition) {
  const bool stacks = transition.move == Move::push || transition.move == Move::replace ||
                      transition.move == Move::pop_to;
  switch (transition.trigger) {
    case Trigger::event:
      return {palette::event, false, stacks};
    case Trigger::success:
      return {palette::success, false, stacks};
    case Trigger::fault:
      return {palette::fault, false, stacks};
    case Trigger::outcome:
      return {palette::faint_ink, false, stacks};
    default:
      return {palette::automatic, true, stacks};
  }
}

/// No layout engine joins a frame to itself or to what is inside it, so such an arrow gets a node
/// inside the frame for that end.
void add_arrow(Picture& picture, Picture::Arrow arrow) {
  const StateId source = arrow.from.state;
  const StateId target = arrow.to.state;
  const bool loops = source == target && picture.is_frame(source);
  if (arrow.from.part == Part::whole && (loops || picture.table[source].contains(target))) {
    arrow.from.part = Part::anywhere;
    picture.figures[source].has_anywhere = true;
  }
  if (loops || picture.table[target].contains(source)) {
    arrow.to.part = Part::start;
    picture.figures[target].has_start = true;
  }
  picture.arrows.push_back(std::move(arrow));
}

void add_state(Picture& picture, const CompiledState& state) {
  Picture::Figure& figure = picture.figures[state.id];
  figure.title = printable(state.name);
  // Mermaid has room for only one line on a frame.
  const bool is_framed = state.id != root_state && picture.is_frame(state.id);
  for (const Phrases& caption : captions_of(*state.model)) {
    std::ranges::move(wrapped(caption, is_framed ? std::string::npos : widest_caption),
                      std::back_inserter(figure.lines));
  }

  const bool is_history = state.shape == CompiledState::Shape::history;
  if (is_history && state.model->initial.empty()) return;
  for (const StateId initial : state.initial) {
    figure.has_start = !is_history;
    const Picture::End from{state.id, is_history ? Part::whole : Part::start};
    add_arrow(picture, {from, {initial}, {}, {palette::ink, is_history}});
  }
}

void add_transition(Picture& picture, const Transition& transition, bool uncovered) {
  const auto caption = [&](const Target* target, std::size_t width) {
    std::vector<std::string> phrases = phrases_of(transition, target, true);
    if (uncovered) phrases.emplace_back("(not covered)");
    return wrapped(phrases, width);
  };
  if (transition.targets.empty()) {
    const bool is_framed = transition.source != root_state && picture.is_frame(transition.source);
    std::ranges::move(caption(nullptr, is_framed ? std::string::npos : widest_inner_label),
                      std::back_inserter(picture.figures[transition.source].lines));
  }
  Picture::Stroke stroke = stroke_of(transition);
  if (uncovered) stroke.colour = palette::uncovered;
  for (const Target& target : transition.targets) {
    add_arrow(picture,
              {{transition.source}, {target.state.id}, caption(&target, widest_label), stroke});
  }
}

}  // namespace

std::string Picture::End::id() const {
  const char* prefix = part == Part::start ? "start" : "any";
  return (part == Part::whole ? "s" : prefix) + std::to_string(state);
}

Picture::Picture(const Definition& flow, const Uncovered& uncovered)
    : table(flow.table), figures(table.states().size()) {
  figures[root_state].lines = wrapped(caption_of(flow.model.variables), widest_caption);
  const std::unordered_set<std::uint32_t> untaken(uncovered.transitions.begin(),
                                                  uncovered.transitions.end());
  const std::unordered_set<StateId> unvisited(uncovered.states.begin(), uncovered.states.end());
  for (const CompiledState& state : table.states()) {
    add_state(*this, state);
    for (const Transition& transition : state.model->transitions) {
      add_transition(*this, transition, untaken.contains(transition.number));
    }
    Figure& figure = figures[state.id];
    figure.uncovered = unvisited.contains(state.id);
    if (figure.uncovered) figure.lines.emplace_back("(not covered)");
  }
  // The root has no frame, so its captions go on its "any state" node.
  figures[root_state].has_anywhere |= !figures[root_state].lines.empty();
}

}  // namespace sceneflow::detail
