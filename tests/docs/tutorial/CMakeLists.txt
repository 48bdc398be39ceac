# [game]
add_executable(coins main.cpp)
target_link_libraries(coins PRIVATE sceneflow::sceneflow)
# [/game]

# [test]
find_package(GTest REQUIRED)
add_executable(coins_test coins_test.cpp)
target_link_libraries(coins_test PRIVATE sceneflow::testing GTest::gmock_main)
# [/test]
