#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <sceneflow/detail/refuse.hpp>

namespace sceneflow::detail {

void refuse(std::string_view message) {
  const std::string text{message};
#if defined(__cpp_exceptions)
  throw std::invalid_argument(text);
#else
  static_cast<void>(std::fprintf(stderr, "sceneflow: %s\n", text.c_str()));
  std::abort();
#endif
}

}  // namespace sceneflow::detail
