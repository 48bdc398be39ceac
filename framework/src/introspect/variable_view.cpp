#include "introspect/variable_view.hpp"

#include "core/names.hpp"
#include "machine/inner_flows.hpp"
#include "machine/machine.hpp"
#include "machine/paths.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {

std::vector<VariableView> variables_in(const MachineRef& machine) {
  std::vector<VariableView> all;
  const Chart& top = chart_of(machine);
  for_each_chart(top, [&](const Chart& flow) {
    const std::vector<Variable>& declared = flow.definition()->model.variables;
    const std::optional<std::string> path = declared.empty() ? std::nullopt : path_to(flow, top);
    for (std::size_t id = 0; path && id < declared.size(); ++id) {
      all.push_back({*path + declared[id].name, variables_of(flow)[id]});
    }
  });
  return all;
}

VariableView variable_in(const Chart& flow, VariableId id) {
  const std::optional<std::string> path = path_to(flow, flow.outermost());
  return {path ? *path + flow.definition()->model.variables[id].name : "", variables_of(flow)[id]};
}

std::string describe_variable(const VariableView& variable) {
  const Value& value = variable.value;
  if (value.type == ValueType::none) return variable.path + " has no value";
  return variable.path + " = " +
         (value.type == ValueType::text ? in_quotes(value.text) : text_of(value));
}

std::string set_variable_from_text(const MachineRef& machine, std::string_view path,
                                   std::string_view text) {
  const Result<VariablePlace> found = locate_variable(chart_of(machine), path);
  if (!found) return found.problems().front().message;
  const VariablePlace& place = found.value();
  const ValueType type = place.variable().type;
  std::optional<Value> value = parse_value(text, type);
  if (!value) {
    return in_quotes(path) + " is " + with_article(type) + ", and cannot be " + in_quotes(text);
  }
  if (place.chart == nullptr) return "the flow that has " + in_quotes(path) + " is not running";
  set_variable_now(*place.chart, place.id, std::move(*value));
  return {};
}

}  // namespace sceneflow::detail
