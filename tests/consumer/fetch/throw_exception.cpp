#include <cstdio>
#include <cstdlib>
#include <exception>

#include <boost/throw_exception.hpp>

// [handlers]
void boost::throw_exception(const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  std::abort();
}

void boost::throw_exception(const std::exception& error, const boost::source_location&) {
  boost::throw_exception(error);
}
// [/handlers]
