#pragma once

#include <string>
#include <vector>

#include <sceneflow/testing/harness.hpp>
#include <sceneflow/tracer.hpp>

#include "testing/rig.hpp"

namespace sceneflow::testing {

struct AnyHarness::Parts {
  Parts(Loop& loop, const MachineRef& machine, const AnyFlow& flow)
      : rig(loop, machine, flow),
        tracer(machine, [this](std::string_view line) { lines.emplace_back(line); }) {}

  detail::Rig rig;
  std::vector<std::string> lines;
  Tracer tracer;
};

}  // namespace sceneflow::testing
