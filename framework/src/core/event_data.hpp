#pragma once

#include <optional>
#include <string>

#include <sceneflow/event.hpp>

namespace sceneflow::detail {

/// The payload of a restored event whose type its flow does not know. It is read when someone asks
/// for a type of the event's name.
struct PayloadText {
  std::string text;
  Box read;
};

/// Whether the event holds more than its name can say.
SCENEFLOW_API bool has_data(const Event& event) noexcept;

/// The payload as a script writes it: by its type's `to_text`, or as it is if it is a string.
SCENEFLOW_API std::optional<std::string> text_form_of(const Event& event);

}  // namespace sceneflow::detail
