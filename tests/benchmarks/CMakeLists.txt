# `benchmarks` times workloads/ and timed/. Callgrind runs `counted` and `growth`.
file(GLOB timed CONFIGURE_DEPENDS timed/*.cpp)
sceneflow_benchmarks(SOURCES harness/time_main.cpp ${timed})
if(NOT TARGET benchmarks)
  return()
endif()

# One workload must not change how another is inlined.
set(CMAKE_UNITY_BUILD OFF)

add_library(bench_harness OBJECT harness/allocations.cpp harness/meter.cpp)
target_include_directories(bench_harness PUBLIC . ..)
target_link_libraries(bench_harness PUBLIC sceneflow)

file(GLOB workloads CONFIGURE_DEPENDS workloads/*.cpp)
add_library(bench_workloads OBJECT ${workloads})
target_link_libraries(bench_workloads PRIVATE bench_harness)
target_include_directories(bench_workloads PRIVATE "${PROJECT_SOURCE_DIR}/framework/src")
target_link_libraries(benchmarks PRIVATE bench_harness bench_workloads)

add_executable(counted harness/count_main.cpp)
target_link_libraries(counted PRIVATE bench_harness bench_workloads)

file(GLOB growth CONFIGURE_DEPENDS growth/*.cpp)
add_executable(growth harness/count_main.cpp ${growth})
target_link_libraries(growth PRIVATE bench_harness)
