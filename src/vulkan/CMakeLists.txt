include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)

# Of Vulkan only the headers are needed: the loader is opened at run time.
find_package(Vulkan REQUIRED GLOBAL)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
target_link_libraries(firn PRIVATE Vulkan::Headers PkgConfig::xxhash)

firn_add_sources()
add_subdirectory(shaders)
