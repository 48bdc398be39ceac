#pragma once

#define SDL_MAIN_HANDLED  // main() stays our own
#include <SDL.h>
