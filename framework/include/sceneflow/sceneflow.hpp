#pragma once

// Everything that needs no Boost header. <sceneflow/asio.hpp> and <sceneflow/observers.hpp> add
// the rest. A file that only defines commands can include <sceneflow/command.hpp> alone.

#include <sceneflow/args.hpp>
#include <sceneflow/command.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/flow_builder.hpp>
#include <sceneflow/loop.hpp>
#include <sceneflow/run_flow.hpp>
#include <sceneflow/state_machine.hpp>
