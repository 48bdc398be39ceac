#include <map>

#include <sceneflow/diagram.hpp>

#include "diagram/picture_writer.hpp"
#include "flow/definition.hpp"

// A flowchart, since Mermaid's state diagrams cannot colour an arrow.

namespace sceneflow {
namespace detail {
namespace {

bool is_word_byte(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// Text inside quotes. Mermaid reads Markdown, HTML, icons and formulas there, so all but the
/// plainest characters go by their code.
std::string mermaid_text(std::string_view text) {
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool joins = (c == '_' || c == '.' || c == '-') && i > 0 && i + 1 < text.size() &&
                       is_word_byte(text[i - 1]) && is_word_byte(text[i + 1]);
    // Its lexer takes "direction LR" as a statement even inside quotes.
    const bool is_space = c == ' ' && !escaped.ends_with("direction");
    const bool opens_link = c == '(' && escaped.ends_with(']');
    const bool is_harmless = std::string_view{",/[]()"}.find(c) != std::string_view::npos;
    if (is_word_byte(c) || joins || is_space || (is_harmless && !opens_link)) {
      escaped += c;
    } else {
      escaped += '#' + std::to_string(int{c}) + ';';
      // Even by their codes, these begin a formula or an icon. An invisible joiner parts them.
      if (text.substr(i).starts_with("$$") || text.substr(i).starts_with(":fa-")) {
        escaped += "#8288;";
      }
    }
  }
  return escaped;
}

std::string mermaid_label(std::string heading, const std::vector<std::string>& lines,
                          std::string_view separator = "<br>") {
  for (const std::string& line : lines) {
    (heading += heading.empty() ? "" : separator) += mermaid_text(line);
  }
  return '"' + heading + '"';
}

/// Mermaid draws only one loop on a node, so all of a state's loops become one.
std::vector<Picture::Arrow> with_loops_joined(const std::vector<Picture::Arrow>& arrows) {
  std::vector<Picture::Arrow> joined;
  std::map<StateId, std::size_t> loops;
  for (const Picture::Arrow& arrow : arrows) {
    const bool is_loop = arrow.from.id() == arrow.to.id();
    if (!is_loop || loops.emplace(arrow.from.state, joined.size()).second) {
      joined.push_back(arrow);
      continue;
    }
    Picture::Arrow& loop = joined[loops[arrow.from.state]];
    loop.label.insert(loop.label.end(), arrow.label.begin(), arrow.label.end());
    if (loop.stroke.colour != arrow.stroke.colour) loop.stroke = {palette::faint_ink};
  }
  return joined;
}

class MermaidWriter final : PictureWriter {
 public:
  explicit MermaidWriter(const Picture& picture)
      : PictureWriter(picture), arrows_(with_loops_joined(picture.arrows)) {}

  std::string write() && {
    line(0, "flowchart TB");
    // On curves, Mermaid moves the labels, and then they overlap. The lines are wrapped already.
    line(1, R"(%%{init: {"flowchart": {"curve": "linear", "wrappingWidth": 480}}}%%)");
    write_inside(root_state, 1);
    for (const Picture::Arrow& arrow : arrows_) write_arrow(arrow);
    write_strokes();
    write_frame_classes();
    write_class("state", palette::state_fill, palette::state_border);
    write_class("final", palette::state_fill, palette::state_border, ",stroke-width:4px");
    write_class("frame", palette::frame_fill, palette::frame_border);
    write_class("dashed", palette::frame_fill, palette::frame_border, ",stroke-dasharray:4 3");
    write_class("start", palette::ink, palette::ink);
    write_class("uncovered", palette::uncovered_fill, palette::uncovered);
    return std::move(text_);
  }

 private:
  void write_start(End start, std::size_t depth) override {
    line(depth, start.id() + "((\" \")):::start");
  }

  void write_anywhere(End anywhere, const std::vector<std::string>& lines,
                      std::size_t depth) override {
    line(depth, anywhere.id() + '(' + mermaid_label("<i>any state</i>", lines) + "):::dashed");
  }

  void write_frame(StateId id, std::size_t depth) override {
    const Picture::Figure& figure = picture_.figures[id];
    const bool is_parallel = picture_.table[id].shape == CompiledState::Shape::parallel;
    const std::string heading =
        "<b>" + mermaid_text(figure.title) + "</b>" + (is_parallel ? " <i>(parallel)</i>" : "");
    // Mermaid leaves room for one line above a subgraph.
    line(depth,
         "subgraph " + End{id}.id() + '[' + mermaid_label(heading, figure.lines, " #183; ") + ']');
    line(depth + 1, "direction TB");
    write_inside(id, depth + 1);
    line(depth, "end");
  }

  /// An arrow that ends at a subgraph clears its class, so this comes after the arrows.
  void write_frame_classes() {
    for (StateId id = 1; id < picture_.figures.size(); ++id) {
      if (!picture_.is_frame(id)) continue;
      const char* looks = picture_.is_region(id) ? " dashed" : " frame";
      line(1, "class " + End{id}.id() + (picture_.figures[id].uncovered ? " uncovered" : looks));
    }
  }

  void write_leaf(StateId id, std::size_t depth) override {
    const Picture::Figure& figure = picture_.figures[id];
    const State& state = *picture_.table[id].model;
    const std::string title = mermaid_text(figure.title);
    std::string shape = '(' + mermaid_label("<b>" + title + "</b>", figure.lines) + ')';
    if (state.is_history()) {
      const char* letter = state.kind == StateKind::deep_history ? "<b>H#42;</b> " : "<b>H</b> ";
      shape = "([" + mermaid_label(letter + title, figure.lines) + "])";
    }
    const char* looks = state.final ? "final" : "state";
    line(depth, End{id}.id() + shape + ":::" + (figure.uncovered ? "uncovered" : looks));
  }

  void write_arrow(const Picture::Arrow& arrow) {
    const char* solid = arrow.stroke.bold ? " ==>" : " -->";
    line(1, arrow.from.id() + (arrow.stroke.dashed ? " -.->" : solid) +
                (arrow.label.empty() ? "" : '|' + mermaid_label({}, arrow.label) + '|') + ' ' +
                arrow.to.id());
  }

  void write_strokes() {
    for (const std::string_view colour : {palette::success, palette::fault, palette::event,
                                          palette::automatic, palette::uncovered}) {
      std::string numbers;
      for (std::size_t i = 0; i < arrows_.size(); ++i) {
        if (arrows_[i].stroke.colour != colour) continue;
        numbers += (numbers.empty() ? "" : ",") + std::to_string(i);
      }
      if (!numbers.empty()) line(1, "linkStyle " + numbers + " stroke:" + std::string{colour});
    }
  }

  void write_class(const std::string& name, std::string_view fill, std::string_view border,
                   const char* more = "") {
    line(1, "classDef " + name + " fill:" + std::string{fill} + ",stroke:" + std::string{border} +
                ",color:" + std::string{palette::ink} + more);
  }

  std::vector<Picture::Arrow> arrows_;
};

}  // namespace

std::string draw_mermaid(const AnyFlow& flow, const Uncovered& uncovered) {
  return MermaidWriter{Picture{*definition_of(flow), uncovered}}.write();
}

}  // namespace detail

std::string to_mermaid(const AnyFlow& flow) { return detail::draw_mermaid(flow, {}); }

}  // namespace sceneflow
