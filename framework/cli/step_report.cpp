#include "step_report.hpp"

#include "core/duration_text.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "files/json/json_string.hpp"

namespace sceneflow::cli {
namespace {

namespace json = detail::json;
using detail::json_string;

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
  for (const std::string& line : report.answer) text += "  " + detail::printable(line) + '\n';
  if (!report.answer.empty()) return text;
  for (const auto& entry : report.log) text += "  " + detail::printable(entry.full) + '\n';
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

std::string as_json(const StepReport& report, bool with_reasons) {
  std::vector<std::string> log;
  std::vector<std::string> reasons;
  for (const auto& [brief, full] : report.log) {
    if (!brief.empty()) log.push_back(brief);
    if (full != brief) reasons.push_back(full);
  }
  reasons.insert(reasons.end(), report.notes.begin(), report.notes.end());

  json::object line;
  line["step"] = json_string(report.step);
  line["time_ms"] = json_milliseconds(report.time);
  line["log"] = json_array(log);
  if (with_reasons) line["reasons"] = json_array(reasons);
  if (!report.answer.empty()) line["answer"] = json_array(report.answer);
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
