#pragma once

#include <string>
#include <string_view>

#include <sceneflow/cause.hpp>

#include "introspect/machine_view.hpp"
#include "machine/plan.hpp"

// The wording that a trace, the inspector and the program share.

namespace sceneflow::detail {

/// Such as "enter play".
SCENEFLOW_API std::string describe_moment(Moment moment, std::string_view state);

/// Such as "handled".
SCENEFLOW_API const char* delivery_word(Delivery delivery);

/// What set a transition off, such as "on pause", "after 2s" or "on fault: the disk is gone".
SCENEFLOW_API std::string describe_cause(const Plan& plan, const Cause& cause);

/// ", keep_running" or ", overlap Fade", to follow that. Otherwise nothing.
SCENEFLOW_API std::string describe_modifiers(const Plan& plan);

/// If the flow waits for an event type of that name, and the event does not hold one: that type's
/// name. Otherwise empty.
SCENEFLOW_API std::string_view missing_payload(const FlowView& flow, const Event& event);

}  // namespace sceneflow::detail
