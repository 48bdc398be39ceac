#include <cstdint>

#include "read_and_rewrite.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return flow_fuzz::fuzz({reinterpret_cast<const char*>(data), size}, /*wants_xml=*/true);
}
