#pragma once

// The build defines SCENEFLOW_SHARED for a shared library, and SCENEFLOW_BUILDING inside it.
#if !defined(SCENEFLOW_SHARED)
#define SCENEFLOW_API
#elif !defined(_WIN32)
#define SCENEFLOW_API __attribute__((visibility("default")))
#elif defined(SCENEFLOW_BUILDING)
#define SCENEFLOW_API __declspec(dllexport)
#else
#define SCENEFLOW_API __declspec(dllimport)
#endif

// Emscripten has threads only with -pthread.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
#define SCENEFLOW_DETAIL_THREADS 0
#else
#define SCENEFLOW_DETAIL_THREADS 1
#endif

// What is never shared between libraries, whatever the game's default. On Windows nothing is.
#if defined(__GNUC__) && !defined(_WIN32)
#define SCENEFLOW_HIDDEN __attribute__((visibility("hidden")))
#else
#define SCENEFLOW_HIDDEN
#endif

// A short function that the compiler can work out if it sees that an argument is a literal.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define SCENEFLOW_FOLDED [[gnu::always_inline]]
#else
#define SCENEFLOW_FOLDED
#endif

// These go around coroutine templates. GCC warns falsely of a frame that holds a game's lambda.
#if defined(__GNUC__) && !defined(__clang__)
#define SCENEFLOW_BEGIN_COROUTINES \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wsubobject-linkage\"")
#define SCENEFLOW_END_COROUTINES _Pragma("GCC diagnostic pop")
#else
#define SCENEFLOW_BEGIN_COROUTINES
#define SCENEFLOW_END_COROUTINES
#endif
