find_package(Threads REQUIRED)

# All of the command line but its entry point, which the viewer shares.
file(GLOB sources CONFIGURE_DEPENDS firn/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(firn_commands STATIC ${sources})
target_include_directories(firn_commands INTERFACE .)
target_link_libraries(firn_commands PUBLIC firn jansson::jansson Threads::Threads m)

add_executable(firn_program firn/main.c)
set_target_properties(firn_program PROPERTIES OUTPUT_NAME firn)
target_link_libraries(firn_program PRIVATE firn_commands)
install(TARGETS firn_program)

if(FIRN_VIEWER)
  find_package(glfw3 REQUIRED)
  find_package(imgui REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS viewer/*.c viewer/*.cpp)
  add_executable(firn_viewer ${sources})
  set_target_properties(firn_viewer PROPERTIES OUTPUT_NAME firn-view)
  target_compile_definitions(firn_viewer PRIVATE GLFW_INCLUDE_NONE)
  target_link_libraries(firn_viewer PRIVATE firn_commands glfw imgui::imgui)
  install(TARGETS firn_viewer)
endif()

if(NOT FIRN_SANITIZE)
  add_subdirectory(manual)
endif()
