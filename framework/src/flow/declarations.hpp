#pragma once

#include "flow/flow_vocabulary.hpp"

namespace sceneflow::detail {

/// Checks the names of the model's variables, and works out their first values and types.
SCENEFLOW_API void declare_variables(Model& model, FlowVocabulary& names, Findings& findings);

/// "there is no variable 'x'", with the nearest name.
SCENEFLOW_API std::string unknown_variable(const Model& model, std::string_view name);

}  // namespace sceneflow::detail
