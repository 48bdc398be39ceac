#pragma once

#include <string>

#include "explorer/stimuli.hpp"
#include "explorer/test_run.hpp"

namespace sceneflow::detail::exploring {

/// Plays a command of the run in 60 Hz frames, up to where a skip of it stops. Where it races an
/// event against `skipped`, this sends the event. Gives what kept it from getting there, or
/// nothing.
std::string watch(TestRun& run, const Handle& command, const StimulusSource& stimuli);

}  // namespace sceneflow::detail::exploring
