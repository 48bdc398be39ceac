#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sceneflow/testing/harness.hpp>
#include <sceneflow/tracer.hpp>

#include "explorer/test_driver.hpp"
#include "testing/visit_log.hpp"

namespace sceneflow::testing {

struct AnyHarness::Parts {
  Parts(Loop& loop, detail::MachineBase& machine)
      : driver(loop, machine),
        log(machine),
        tracer(machine, [this](std::string_view line) { lines.emplace_back(line); }) {}

  detail::TestDriver driver;
  detail::VisitLog log;
  std::vector<std::string> lines;
  Tracer tracer;
  std::optional<Handle> command;  // that `run` has started last, if there is no flow
};

}  // namespace sceneflow::testing
