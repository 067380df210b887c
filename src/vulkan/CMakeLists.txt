include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)

# Headers alone: the loader is opened at run time.
find_package(Vulkan REQUIRED GLOBAL)
target_link_libraries(firn PRIVATE Vulkan::Headers)

firn_add_sources()
firn_add_shader_table(firn)
