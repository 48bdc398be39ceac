#include <set>

#include <sceneflow/timeline.hpp>

#include "files/json/json_string.hpp"
#include "introspect/slice_recorder.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// The machine is one process, and each track is a thread of that. Viewers take the id 0 for the
/// system's idle thread, and the process's own id for its main thread.
constexpr int process_id = 1;
constexpr std::uint32_t first_thread_id = 2;

json::object trace_event(char phase, SliceLog::Track track, std::string_view name) {
  json::object event;
  event["name"] = json_string(name);
  event["ph"] = json::string(1, phase);
  event["pid"] = process_id;
  event["tid"] = first_thread_id + track;
  return event;
}

json::object trace_event(const SliceLog::Entry& entry) {
  json::object event = trace_event(static_cast<char>(entry.phase), entry.track, entry.name);
  event["cat"] = entry.category;
  event["ts"] = std::chrono::floor<std::chrono::microseconds>(entry.time).count();
  if (entry.phase == SliceLog::Phase::mark) event["s"] = "t";  // it belongs to its thread
  if (!entry.facts.empty()) {
    json::object& args = event["args"].emplace_object();
    for (const auto& [key, value] : entry.facts) args[key] = json_string(value);
  }
  return event;
}

json::object naming_event(const char* what, SliceLog::Track track, std::string_view name) {
  json::object event = trace_event('M', track, what);
  event["args"].emplace_object()["name"] = json_string(name);
  return event;
}

}  // namespace
}  // namespace detail

struct Timeline::Recording {
  Recording(const MachineRef& machine, std::size_t most_events) : recorder(machine, most_events) {}
  detail::SliceRecorder recorder;
};

Timeline::Timeline(const MachineRef& machine, std::size_t most_events) {
  if (most_events == 0) detail::refuse("Timeline: it needs room for at least one event");
  recording_ = std::make_unique<Recording>(machine, most_events);
}

Timeline::Timeline(Timeline&& other) noexcept = default;
Timeline& Timeline::operator=(Timeline&& other) noexcept = default;
Timeline::~Timeline() = default;

std::string Timeline::json() const {
  using detail::SliceLog;
  if (!recording_) detail::refuse("json: this timeline has been moved from");
  const detail::SliceRecorder& recorder = recording_->recorder;
  const std::string& name = recorder.flow_name();
  detail::json::object trace;
  detail::json::array& events = trace["traceEvents"].emplace_array();
  events.push_back(detail::naming_event("process_name", 0, name.empty() ? "machine" : name));
  std::set<SliceLog::Track> named;
  recorder.log().for_each(recorder.loop().now(), [&](const SliceLog::Entry& entry) {
    if (named.insert(entry.track).second) {
      const std::string& label = recorder.log().label_of(entry.track);
      events.push_back(detail::naming_event("thread_name", entry.track, label));
    }
    events.push_back(detail::trace_event(entry));
  });
  return serialize(trace);
}

}  // namespace sceneflow
