#include <algorithm>

#include <sceneflow/diagram.hpp>

#include "diagram/picture_writer.hpp"
#include "flow/definition.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// Text inside one of Graphviz's HTML labels.
std::string dot_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\\':  // Graphviz would expand \N and \G
        escaped += "\\\\";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

std::string dot_colour(std::string_view attribute, std::string_view colour) {
  return ' ' + std::string{attribute} + "=\"" + std::string{colour} + '"';
}

std::string dot_label(const std::string& heading, const std::vector<std::string>& lines) {
  std::string label = R"(label=<<table border="0" cellspacing="0" cellpadding="1"><tr><td>)" +
                      heading + "</td></tr>";
  for (const std::string& line : lines) {
    label += "<tr><td><font point-size=\"10\"" + dot_colour("color", palette::faint_ink) + '>' +
             dot_text(line) + "</font></td></tr>";
  }
  return label + "</table>>";
}

class DotWriter final : PictureWriter {
 public:
  explicit DotWriter(const Picture& picture) : PictureWriter(picture) {}

  std::string write() && {
    line(0, "digraph flow {");
    line(1,
         "graph [compound=true newrank=true nodesep=0.4 ranksep=0.35 pad=0.2 "
         "fontname=Helvetica fontsize=12 labeljust=l" +
             dot_colour("fontcolor", palette::ink) + ']');
    line(1,
         "node [shape=box style=\"rounded,filled\" margin=\"0.14,0.05\" height=0.4 "
         "fontname=Helvetica fontsize=12" +
             dot_colour("fontcolor", palette::ink) + dot_colour("color", palette::state_border) +
             dot_colour("fillcolor", palette::state_fill) + ']');
    line(1, "edge [fontname=Helvetica fontsize=10 arrowsize=0.7]");
    write_inside(root_state, 1);
    for (const Picture::Arrow& arrow : picture_.arrows) write_arrow(arrow);
    line(0, "}");
    return std::move(text_);
  }

 private:
  void write_start(End start, std::size_t depth) override {
    line(depth, start.id() + " [shape=point width=0.13" + dot_colour("color", palette::ink) +
                    dot_colour("fillcolor", palette::ink) + ']');
  }

  void write_anywhere(End anywhere, const std::vector<std::string>& lines,
                      std::size_t depth) override {
    line(depth, anywhere.id() + " [style=\"rounded,dashed\" height=0.3" +
                    dot_colour("color", palette::frame_border) + ' ' +
                    dot_label("<i>any state</i>", lines) + ']');
  }

  void write_frame(StateId id, std::size_t depth) override {
    const Picture::Figure& figure = picture_.figures[id];
    const bool is_parallel = picture_.table[id].shape == CompiledState::Shape::parallel;
    const std::string heading =
        "<b>" + dot_text(figure.title) + "</b>" + (is_parallel ? " <i>(parallel)</i>" : "");
    line(depth, "subgraph cluster_" + End{id}.id() + " {");
    line(depth + 1,
         std::string{"graph [margin=12 style=\"rounded,filled"} +
             (picture_.is_region(id) ? ",dashed\"" : "\"") +
             dot_colour("color", figure.uncovered ? palette::uncovered : palette::frame_border) +
             dot_colour("fillcolor", palette::frame_fill) + ' ' + dot_label(heading, figure.lines) +
             ']');
    write_inside(id, depth + 1);
    line(depth, "}");
  }

  void write_leaf(StateId id, std::size_t depth) override {
    const Picture::Figure& figure = picture_.figures[id];
    const State& state = *picture_.table[id].model;
    std::string heading = "<b>" + dot_text(figure.title) + "</b>";
    std::string looks = state.final ? " peripheries=2" : "";
    if (state.is_history()) {
      heading = (state.kind == StateKind::deep_history ? "<b>H*</b> " : "<b>H</b> ") +
                dot_text(figure.title);
      looks = " shape=ellipse style=solid margin=0";
    }
    if (figure.uncovered) {
      looks += dot_colour("color", palette::uncovered);
      looks += dot_colour("fillcolor", palette::uncovered_fill);
    }
    line(depth, End{id}.id() + " [" + dot_label(heading, figure.lines) + looks + ']');
  }

  /// Graphviz joins only nodes, and then cuts the arrow at the frame. An arrow into a frame aims at
  /// its top, and one out of it starts low.
  [[nodiscard]] std::string node_for(End end, bool is_head) const {
    while (end.part == End::Part::whole && picture_.is_frame(end.state)) {
      const std::vector<StateId>& children = picture_.table[end.state].model->children;
      if (is_head && picture_.figures[end.state].has_start) {
        end.part = End::Part::start;
      } else {
        const auto is_state = [&](StateId id) { return !picture_.table[id].model->is_history(); };
        end.state = is_head ? *std::find_if(children.begin(), children.end(), is_state)
                            : *std::find_if(children.rbegin(), children.rend(), is_state);
      }
    }
    return end.id();
  }

  void write_arrow(const Picture::Arrow& arrow) {
    const std::string tail = node_for(arrow.from, false);
    const std::string head = node_for(arrow.to, true);
    std::string looks = dot_colour("color", arrow.stroke.colour);
    if (!arrow.label.empty()) {
      looks += dot_colour("fontcolor", arrow.stroke.colour);
      looks += " label=<";
      for (const std::string& text : arrow.label) looks += ' ' + dot_text(text) + " <br/>";
      looks += '>';
    }
    if (arrow.stroke.dashed) looks += " style=dashed";
    if (arrow.stroke.bold) looks += " penwidth=2.2";
    if (tail != arrow.from.id()) looks += " ltail=cluster_" + arrow.from.id();
    if (head != arrow.to.id()) looks += " lhead=cluster_" + arrow.to.id();
    if (tail != arrow.from.id() || head != arrow.to.id()) looks += " minlen=2";
    line(1, tail + " -> " + head + " [" + looks.substr(1) + ']');
  }
};

}  // namespace

std::string draw_dot(const AnyFlow& flow, const Uncovered& uncovered) {
  return DotWriter{Picture{*definition_of(flow), uncovered}}.write();
}

}  // namespace detail

std::string to_dot(const AnyFlow& flow) { return detail::draw_dot(flow, {}); }

}  // namespace sceneflow
