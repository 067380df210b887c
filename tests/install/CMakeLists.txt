# A project of a user's own, which tests/install/check builds against an installed firn.
cmake_minimum_required(VERSION 3.20)
project(ball C)
set(CMAKE_C_STANDARD 23)

find_package(firn 0.1 REQUIRED)
foreach(library firn static)
  add_executable(ball_${library} ball.c)
  target_link_libraries(ball_${library} PRIVATE firn::${library})
endforeach()
