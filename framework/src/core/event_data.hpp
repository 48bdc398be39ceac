#pragma once

#include <optional>
#include <string>

#include <sceneflow/event.hpp>

namespace sceneflow::detail {

/// Whether the event holds more than its name can say.
SCENEFLOW_API bool has_data(const Event& event) noexcept;

/// The payload as a script writes it: by its type's `to_text`, or as it is if it is a string.
SCENEFLOW_API std::optional<std::string> text_form_of(const Event& event);

}  // namespace sceneflow::detail
