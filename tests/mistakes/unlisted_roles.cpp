#include <sceneflow/screens.hpp>

struct Game {};
struct Drawn : sceneflow::Role<Drawn> {};
struct Solid : sceneflow::Role<Solid> {};

struct Wall : Drawn, Solid {
#ifndef MISTAKE
  using roles = sceneflow::Roles<Drawn, Solid>;  // NOLINT(readability-identifier-naming)
#endif
};

void build(sceneflow::Context<Game>& self) {
  // says: a type with several roles must list them
  self.provide<Wall>();
}
