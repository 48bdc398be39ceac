#include <cstdio>

#include <sceneflow/diagram.hpp>

#include "flow.hpp"

int main() {
  return std::fputs(sceneflow::to_dot(arcade::make_flow()).c_str(), stdout) < 0 ? 1 : 0;
}
