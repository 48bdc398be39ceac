#pragma once

// For the game's own GoogleTest suite. Link sceneflow::testing. The headers in testing/ need no
// GoogleTest themselves.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sceneflow/sceneflow.hpp>
#include <sceneflow/testing/coverage.hpp>
#include <sceneflow/testing/explore.hpp>
#include <sceneflow/testing/harness.hpp>
#include <sceneflow/testing/matchers.hpp>

namespace sceneflow::testing {

// A stub needs these, and a test should need only `using namespace sceneflow::testing`.
using sceneflow::fault;
using sceneflow::success;

}  // namespace sceneflow::testing
