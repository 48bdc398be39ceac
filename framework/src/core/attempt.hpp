#pragma once

#include <exception>
#include <utility>

#include <sceneflow/outcome.hpp>

#include "core/hints.hpp"

namespace sceneflow::detail {

/// The fault that stands for an exception.
SCENEFLOW_API Outcome fault_from(std::exception_ptr exception);

/// The fault that someone gets who awaits what was terminated.
SCENEFLOW_API Outcome terminated_fault();

template <class OnFault>
SCENEFLOW_COLD void pass_on_exception(const OnFault& on_fault) noexcept {
  on_fault(fault_from(std::current_exception()));
}

/// Runs users' code. An exception that escapes it goes to `on_fault` as an `Outcome`.
template <class Code, class OnFault>
void attempt(const Code& code, [[maybe_unused]] const OnFault& on_fault) {
#if defined(__cpp_exceptions)
  try {
    code();
  } catch (...) {
    pass_on_exception(on_fault);
  }
#else
  code();
#endif
}

}  // namespace sceneflow::detail
