// clang-format off
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <sceneflow/asio.hpp>
#include <sceneflow/diagram.hpp>
#include <sceneflow/files.hpp>
#include <sceneflow/inspector.hpp>
#include <sceneflow/observers.hpp>
#include <sceneflow/recorder.hpp>
#include <sceneflow/saves.hpp>
#include <sceneflow/tracer.hpp>

#include "../game.hpp"
