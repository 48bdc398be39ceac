#include <cstdint>

#include "respell_expression.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  expression_test::Sandbox box;
  box.event.emplace("picked", sceneflow::Args{{"count", 3}, {"kind", "herb"}});
  const auto failure = compile_and_respell(box, {reinterpret_cast<const char*>(data), size});
  if (!failure.empty()) sceneflow::detail::refuse(failure);
  return 0;
}
