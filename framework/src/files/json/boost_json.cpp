// Boost.JSON's own code. It is an object file by itself, so that only a game that uses it links it.

#define SCENEFLOW_DEFINE_BOOST_JSON
#include "files/json/boost_json.hpp"
