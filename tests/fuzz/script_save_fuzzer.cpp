#include <cstdint>

#include "restore_script.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto failure =
      script_save_fuzz::read_and_restore({reinterpret_cast<const char*>(data), size});
  if (!failure.empty()) sceneflow::detail::refuse(failure);
  return 0;
}
