#pragma once

#include <string>
#include <string_view>

#include <sceneflow/result.hpp>

#include "files/common/game_names.hpp"
#include "flow/model.hpp"

namespace sceneflow::detail {

/// A command as it is written: its name and args, or the file of its flow.
struct WrittenCommand {
  std::string name;
  Args args;
  std::string file;
};

/// Finds the names of callbacks and commands for both writers, and collects an error for each
/// thing that the format cannot express.
class WriteContext {
 public:
  WriteContext(std::string_view format, const Model& model, bool is_version_2);

  [[nodiscard]] bool is_version_2() const noexcept { return is_version_2_; }
  [[nodiscard]] const VariableNames& variable_names() const noexcept { return variable_names_; }

  /// Whether a guard's or score's name, written as it is, would not be taken for an expression.
  [[nodiscard]] bool reads_as_name(std::string_view name) const {
    return !is_version_2_ || is_only_words(name, variable_names_);
  }

  /// With each `$` as the version that is written spells it.
  [[nodiscard]] Args args(const Args& given) const;

  void report_unsupported(const Place& place, const std::string& what);
  void warn(const Place& place, std::string message) { findings_.warn(place, std::move(message)); }

  /// `what` is "guard", "action" or "score".
  const std::string& name_of(const Callback& callback, std::string_view what, const Place& place);
  WrittenCommand command(const CommandSpec& spec, const Place& place);

  [[nodiscard]] Result<std::string> result(std::string text) const {
    return {std::move(text), findings_.result()};
  }

 private:
  std::string_view format_;
  bool is_version_2_;
  bool expands_args_;
  VariableNames variable_names_;
  Findings findings_;
};

}  // namespace sceneflow::detail
