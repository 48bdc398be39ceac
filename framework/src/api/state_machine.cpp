#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/state_machine.hpp>

#include "machine/embedded_machines.hpp"
#include "machine/machine.hpp"

namespace sceneflow::detail {
namespace {

const SharedDefinition& usable(const AnyFlow& flow) {
  if (!definition_of(flow)) refuse("this flow has been moved from");
  return definition_of(flow);
}

}  // namespace

MachineBase::MachineBase(Loop& loop, const AnyFlow& flow, void* controller,
                         const MachineOptions& options)
    : MachineRef(Machine::make(core_of(loop), usable(flow), controller, options)) {
  note_place_of(*this);
}

MachineBase::MachineBase(Loop& loop, const TypeId& controller_type, void* controller,
                         const MachineOptions& options)
    : MachineRef(Machine::make_flowless(core_of(loop), controller_type, controller, options)) {
  note_place_of(*this);
}

MachineBase::MachineBase(MachineBase&& other) noexcept : MachineRef(std::move(other)) {
  note_place_of(*this);
}

MachineBase& MachineBase::operator=(MachineBase&& other) noexcept {
  MachineBase old{std::move(other)};
  std::swap(Access::impl<MachineRef>(*this), Access::impl<MachineRef>(old));
  note_place_of(old);
  note_place_of(*this);
  return *this;
}

MachineBase::~MachineBase() {
  const Host* chart = Access::impl<MachineRef>(*this);
  if (chart == nullptr) return;
  const TeardownLock lock{chart->scheduler.loop};
  static_cast<Machine&>(chart->scheduler.owner()).shut_down();
}

}  // namespace sceneflow::detail
