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
