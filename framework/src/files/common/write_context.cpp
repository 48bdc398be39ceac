#include "files/common/write_context.hpp"

#include <tuple>

#include "core/names.hpp"
#include "files/common/dollars.hpp"

namespace sceneflow::detail {

WriteContext::WriteContext(std::string_view format, const Model& model, bool is_version_2)
    : format_(format), is_version_2_(is_version_2), expands_args_(model.expands_args) {
  for (const Variable& variable : model.variables) variable_names_.insert(variable.name);
}

Args WriteContext::args(const Args& given) const {
  if (is_version_2_ == expands_args_) return given;
  return is_version_2_ ? with_dollars_doubled(given) : with_dollars_single(given);
}

void WriteContext::report_unsupported(const Place& place, const std::string& what) {
  findings_.error(place, std::string{format_} + " cannot say " + what);
}

const std::string& WriteContext::name_of(const Callback& callback, std::string_view what,
                                         const Place& place) {
  if (callback.name.empty()) {
    report_unsupported(place,
                       "which " + std::string{what} + " this is; wrap it in sceneflow::named()");
  }
  return callback.name;
}

WrittenCommand WriteContext::command(const CommandSpec& spec, const Place& place) {
  if (spec.flow) {
    if (spec.flow_file.empty()) {
      report_unsupported(place, "a RunFlow whose flow is not from a file");
    }
    return {{}, args(spec.args), spec.flow_file};
  }
  if (!spec.args.empty()) return {spec.name, args(spec.args), {}};
  if (const auto* given = spec.arguments.get<std::tuple<Args>>()) {
    return {spec.name, args(std::get<0>(*given)), {}};
  }
  const bool is_lambda = spec.type->id.short_name() == "Lambda";
  if (is_lambda && spec.name == "lambda") {
    report_unsupported(place, "which command this is; wrap it in sceneflow::named()");
  } else if (!is_lambda && !spec.arguments.empty()) {
    report_unsupported(
        place, "the C++ arguments of " + in_quotes(spec.name) + "; pass them as sceneflow::Args");
  }
  return {spec.name, {}, {}};
}

}  // namespace sceneflow::detail
