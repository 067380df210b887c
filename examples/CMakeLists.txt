set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(ball ball.c)
target_link_libraries(ball PRIVATE firn)

add_executable(still_life demo/still_life.c demo/shapes.c demo/patterns.c)
target_link_libraries(still_life PRIVATE firn m)
