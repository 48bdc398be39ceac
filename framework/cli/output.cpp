// The commands that write a flow in another form.

#include <algorithm>
#include <ostream>

#include "commands.hpp"
#include "core/names.hpp"
#include "files/io/replace_file.hpp"
#include "files/loader.hpp"
#include "files/scxml/writer.hpp"
#include "files/yaml/writer.hpp"
#include "flow/definition.hpp"
#include "flow/walk.hpp"
#include "flow_file.hpp"
#include "graphviz.hpp"

namespace sceneflow::cli {
namespace {

namespace fs = std::filesystem;
using detail::text_as_path;

/// In lower case, with its dot.
std::string ending_of(const std::string& path) {
  return detail::ascii_lower(detail::path_as_text(text_as_path(path).extension()));
}

bool is_yaml_ending(const std::string& ending) { return ending == ".yaml" || ending == ".yml"; }

bool is_same_file(const std::string& one, const std::optional<std::string>& other) {
  std::error_code ignored;
  return other && fs::equivalent(text_as_path(one), text_as_path(*other), ignored);
}

Exit write_output(const Result<std::string>& bytes, const Request& request,
                  const Console& console) {
  if (!console.report(bytes)) return Exit::problem;
  if (!request.output) {
    console.out << bytes.value();
  } else if (!console.report(detail::replace_file(text_as_path(*request.output), bytes.value()))) {
    return Exit::problem;
  }
  return Exit::fine;
}

/// The flow with its included files named as they are found from the folder of `new_file`. It
/// shares its scripts with `flow`, whose names for those files change too.
BareFlow moved(const BareFlow& flow, const fs::path& old_file, const fs::path& new_file) {
  detail::Model model = detail::definition_of(flow)->model;
  const auto rename = [&](detail::CommandSpec& command) {
    const fs::path included = text_as_path(command.flow_file);
    if (included.empty() || included.is_absolute()) return;
    command.flow_file = detail::path_as_text(fs::proximate(
        fs::absolute(old_file).parent_path() / included, fs::absolute(new_file).parent_path()));
  };
  detail::Walk{rename}.model(model);
  return detail::Access::make<BareFlow>(std::make_shared<detail::Definition>(std::move(model)));
}

/// An SCXML file that has errors only in its scripts is still drawn, and those become warnings.
Result<BareFlow> load_to_draw(const std::string& path) {
  Result<BareFlow> flow = load_bare_flow(path);
  if (flow) return flow;
  const Registry<detail::NoGame> registry = detail::stand_in_registry();
  const Result<BareFlow> sketch = detail::as_flow<detail::NoGame>(
      detail::Loader{detail::Access::impl(registry)}.sketch(text_as_path(path)));
  if (!sketch) return flow;
  std::vector<Problem> warnings = detail::findings_in(flow);
  for (Problem& problem : warnings) problem.severity = Problem::Severity::warning;
  warnings.push_back(detail::problem_at(detail::place_of_file(path), Problem::Severity::warning,
                                        "this chart cannot be run; its scripts are drawn as text"));
  return {sketch.value(), Result<void>{std::move(warnings)}};
}

}  // namespace

bool would_replace_input(const Request& request, const std::string& output) {
  const std::string ending = ending_of(output);
  return is_yaml_ending(ending) || ending == ".scxml" || is_same_file(output, request.flow) ||
         is_same_file(output, request.script);
}

Exit draw(const Request& request, const Console& console) {
  const std::string ending = ending_of(request.output.value_or(""));
  const bool is_image = ending == ".svg" || ending == ".png";
  const bool is_mermaid = request.format.empty() ? ending == ".mmd" : request.format == "mermaid";
  if (!is_mermaid && !request.format.empty() && request.format != "dot") {
    return console.refuse_call("--format is dot or mermaid, not " +
                               detail::in_quotes(request.format));
  }
  if (is_image && is_mermaid) {
    return console.refuse_call("a " + ending + " is drawn by Graphviz, which cannot read Mermaid");
  }
  if (request.output && would_replace_input(request, *request.output)) {
    return console.refuse_call(
        "a drawing must not take the place of a flow file; name a .svg, "
        ".png, .dot or .mmd file");
  }

  const Result<BareFlow> flow = load_to_draw(request.flow);
  if (!console.report(flow)) return Exit::problem;
  const std::string text = is_mermaid ? to_mermaid(flow.value()) : to_dot(flow.value());
  return write_output(is_image ? render_with_graphviz(text, ending.substr(1)) : text, request,
                      console);
}

Exit convert(const Request& request, const Console& console) {
  const std::string output = request.output.value_or("");
  const bool wants_yaml = is_yaml_ending(ending_of(output));
  if (!wants_yaml && ending_of(output) != ".scxml") {
    return console.refuse_call(detail::in_quotes(output) + " must end in .yaml, .yml or .scxml");
  }
  if (is_same_file(request.flow, request.output)) {
    return console.refuse_call("the output is the flow itself, which would lose its comments");
  }

  const Result<BareFlow> loaded = load_bare_flow(request.flow);
  if (!console.report(loaded)) return Exit::problem;
  const BareFlow flow = moved(loaded.value(), text_as_path(request.flow), text_as_path(output));
  return write_output(wants_yaml ? detail::write_yaml(flow) : detail::write_scxml(flow), request,
                      console);
}

}  // namespace sceneflow::cli
