#pragma once

#include <map>
#include <string>
#include <vector>

#include "introspect/probe.hpp"
#include "introspect/slice_log.hpp"

namespace sceneflow::detail {

/// Writes a machine's states and commands into a `SliceLog` as slices, and the rest as marks.
///
/// A slice lies in that of its owner if nothing else does. Whatever runs beside something else,
/// such as a region, a pushed state or a second subcommand, gets a track of its own.
class SCENEFLOW_API SliceRecorder final : public Probe {
 public:
  /// What is running already begins now.
  SliceRecorder(const MachineRef& recorded, std::size_t most_entries);

  [[nodiscard]] const SliceLog& log() const noexcept { return log_; }
  [[nodiscard]] const std::string& flow_name() const noexcept { return flow_name_; }

 private:
  using Track = SliceLog::Track;
  using Facts = decltype(SliceLog::Entry::facts);
  /// A command without a name, or a chart with the name of a state, which outlasts a reload.
  using Key = std::pair<const void*, std::string>;

  struct Slice {
    Key key;
    const char* category;
    std::string name;
  };

  void on_state(const Chart& flow, const CompiledState& state, Moment moment) override;
  void on_command_started(const CommandNode& command) override;
  void on_command_stopped(const CommandNode& command) override;
  void on_delivered(const Chart& flow, const Event& event, Delivery how) override;
  void before_transition(const Chart& flow, const Plan& plan, const Cause& cause) override;
  void on_skip(const CommandNode& command, bool from_outside) override;
  void on_paused(bool paused) override;
  void on_finished(const Chart& flow) override;

  void begin_running(const Chart& flow, const Activation& state);
  void begin_running(const Node& node);
  [[nodiscard]] Key key_of(const Chart& flow, const CompiledState& state) const;
  void begin(Slice slice, const Key& owner, std::string_view label);
  void end(const Key& key, const Facts& facts = {});
  void mark(const Chart& flow, const char* category, std::string name, Facts facts = {});

  SliceLog log_;
  std::string flow_name_;
  Track marks_;
  std::map<Key, Track> tracks_;                 // of the open slices
  std::map<Track, std::vector<Slice>> stacks_;  // the same, outermost first
};

}  // namespace sceneflow::detail
