#pragma once

#include <string_view>

#include <sceneflow/detail/config.hpp>

namespace sceneflow::detail {

/// Refuses a call: throws `std::invalid_argument`, or without exceptions prints and aborts.
[[noreturn]] SCENEFLOW_API void refuse(std::string_view message);

}  // namespace sceneflow::detail
