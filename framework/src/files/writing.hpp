#pragma once

#include <string>
#include <string_view>

#include <sceneflow/flow.hpp>
#include <sceneflow/result.hpp>

#include "flow/model.hpp"

namespace sceneflow::detail {

/// `to_yaml` and `to_scxml`, with what the format cannot say as problems.
Result<std::string> write_yaml(const AnyFlow& flow);
Result<std::string> write_scxml(const AnyFlow& flow);

/// A command as a file says it: by its name and args, or by the file of its flow.
struct WrittenCommand {
  std::string name;
  Args args;
  std::string file;
};

/// What both writers share. It finds the names of things, and notes what a file cannot say.
class Writing {
 public:
  explicit Writing(std::string_view format) : format_(format) {}

  void cannot_say(const Place& place, const std::string& what);

  /// `what` is "guard", "action" or "score".
  const std::string& name_of(const Callback& callback, std::string_view what, const Place& place);
  WrittenCommand command(const CommandSpec& spec, const Place& place);

  [[nodiscard]] Result<std::string> result(std::string text) const {
    return {std::move(text), findings_.result()};
  }

 private:
  std::string_view format_;
  Findings findings_;
};

}  // namespace sceneflow::detail
