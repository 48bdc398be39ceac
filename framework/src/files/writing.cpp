#include "files/writing.hpp"

#include <tuple>

#include <sceneflow/files.hpp>

#include "core/names.hpp"

namespace sceneflow {
namespace detail {

void Writing::cannot_say(const Place& place, const std::string& what) {
  findings_.error(place, std::string{format_} + " cannot say " + what);
}

const std::string& Writing::name_of(const Callback& callback, std::string_view what,
                                    const Place& place) {
  if (callback.name.empty()) {
    cannot_say(place, "which " + std::string{what} + " this is; wrap it in sceneflow::named()");
  }
  return callback.name;
}

WrittenCommand Writing::command(const CommandSpec& spec, const Place& place) {
  if (spec.flow) {
    if (spec.flow_file.empty()) cannot_say(place, "a RunFlow whose flow is not from a file");
    return {{}, {}, spec.flow_file};
  }
  if (const auto* given = spec.arguments.get<std::tuple<Args>>()) {
    return {spec.name, std::get<0>(*given), {}};
  }
  const bool is_lambda = spec.type->id.short_name() == "Lambda";
  if (is_lambda && spec.name == "lambda") {
    cannot_say(place, "which command this is; wrap it in sceneflow::named()");
  } else if (!is_lambda && !spec.arguments.empty()) {
    cannot_say(place,
               "the C++ arguments of " + in_quotes(spec.name) + "; pass them as sceneflow::Args");
  }
  return {spec.name, spec.args, {}};
}

}  // namespace detail

std::string to_yaml(const AnyFlow& flow) { return detail::write_yaml(flow).value(); }
std::string to_scxml(const AnyFlow& flow) { return detail::write_scxml(flow).value(); }

}  // namespace sceneflow
