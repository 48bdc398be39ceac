#include "step_report.hpp"

#include "core/duration_text.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "files/json/boost_json.hpp"

namespace sceneflow::cli {
namespace {

namespace json = detail::json;

/// JSON must be UTF-8, and Boost.JSON writes a string's bytes as they are.
json::string json_string(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    detail::append_character(text, detail::take_character(bytes).value_or(U'\ufffd'));
  }
  return json::string{json::string_view{text}};
}

json::array json_array(std::span<const std::string> items) {
  json::array array;
  for (const std::string& item : items) array.push_back(json_string(item));
  return array;
}

/// A whole number stays an integer, since Boost.JSON gives every `double` an exponent.
json::value json_milliseconds(Duration time) {
  const auto whole = std::chrono::floor<std::chrono::milliseconds>(time);
  if (whole == time) return whole.count();
  return std::chrono::duration<double, std::milli>{time}.count();
}

/// A duration is in milliseconds.
json::value json_value(const detail::Value& value) {
  using enum detail::ValueType;
  if (value.type == integer) return value.whole;
  if (value.type == boolean) return value.whole != 0;
  if (value.type == duration) return json_milliseconds(Duration{value.whole});
  if (value.type == text) return json_string(value.text);
  if (value.type == none) return nullptr;
  const auto whole = detail::parse_value(text_of(value), integer);
  return whole ? json::value(whole->whole) : json::value(value.number);
}

}  // namespace

std::string printable_list(std::span<const std::string> names) {
  return detail::printable(detail::join_text(names, ", "));
}

std::string as_lines(const StepReport& report) {
  std::string text;
  for (const std::string& entry : report.log) text += "  " + detail::printable(entry) + '\n';
  for (const std::string& note : report.notes) text += "  (" + detail::printable(note) + ")\n";
  text += "  at " + detail::format_duration(report.time) + ": ";
  text += report.paused ? "paused" : to_string(report.status);
  text += " in " + printable_list(report.active);
  if (report.status == RunStatus::faulted) text += ": " + detail::printable(report.reason);
  if (report.has_new_values && !report.variables.empty()) {
    text += "\n  with " +
            detail::printable(detail::join_text(report.variables, ", ", detail::describe_variable));
  }
  return text + '\n';
}

std::string as_json(const StepReport& report) {
  json::object line;
  line["step"] = json_string(report.step);
  line["time_ms"] = json_milliseconds(report.time);
  line["log"] = json_array(report.log);
  line["active"] = json_array(report.active);
  line["status"] = json_string(to_string(report.status));
  if (report.status == RunStatus::faulted) line["reason"] = json_string(report.reason);
  if (!report.variables.empty()) {
    json::object& variables = line["vars"].emplace_object();
    for (const auto& [path, value] : report.variables) {
      variables[json_string(path)] = json_value(value);
    }
  }
  return json::serialize(line) + '\n';
}

}  // namespace sceneflow::cli
