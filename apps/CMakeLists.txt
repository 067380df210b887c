find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS firn/*.c)
add_executable(firn_program ${sources})
set_target_properties(firn_program PROPERTIES OUTPUT_NAME firn)
target_link_libraries(firn_program PRIVATE firn jansson::jansson Threads::Threads m)
