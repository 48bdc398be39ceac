#pragma once

#include <sceneflow/machine_ref.hpp>

#include "machine/machine.hpp"
#include "machine/probe.hpp"

namespace sceneflow::detail {

/// A probe that hears a machine for as long as it lives.
class AttachedProbe : public Probe {
 public:
  ~AttachedProbe() override { chart_of(machine).machine().detach(*this); }

 protected:
  explicit AttachedProbe(const MachineRef& heard) : machine(heard) {
    chart_of(machine).machine().attach(*this);
  }

  const MachineRef machine;
};

}  // namespace sceneflow::detail
