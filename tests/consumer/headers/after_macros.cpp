// clang-format off
#include <QObject>

// These come before the rest because they do not survive its macros themselves.
#include <gmock/gmock.h>
#include <sceneflow/asio.hpp>
#include <boost/signals2/signal.hpp>
#include <filesystem>
#include <memory_resource>
#include <random>
#include <ranges>
#include <span>

#include <X11/Xlib.h>
#include <curses.h>

// What <windows.h> defines without NOMINMAX. `./dev matrix` tries the real one.
#define min(a, b) windows_min
#define max(a, b) windows_max
#define near
#define far
#define small char
#define interface struct
#define ERROR 0
#define IN
#define OUT

#include "every_header.hpp"
#include "../game.hpp"
