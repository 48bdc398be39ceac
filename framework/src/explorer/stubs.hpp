#pragma once

#include <sceneflow/detail/stub.hpp>
#include <sceneflow/machine_ref.hpp>

namespace sceneflow::detail {

void install_stub(const MachineRef& machine, const TypeStub& stub);

}  // namespace sceneflow::detail
