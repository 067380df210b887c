# Each tests/AREA/NAME_test.c is a program, run as the test AREA/NAME. Every other source file is shared support.
find_package(cmocka REQUIRED)

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
file(GLOB_RECURSE support CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM support ${programs})
list(FILTER support EXCLUDE REGEX ^viewer/)
if(NOT FIRN_VIEWER)
  list(FILTER programs EXCLUDE REGEX ^viewer/)
endif()

add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC firn cmocka::cmocka $<TARGET_PROPERTY:firn,LINK_LIBRARIES>)
target_compile_definitions(test_support PUBLIC FIRN_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/firn"
                                               FIRN_SOURCE="${PROJECT_SOURCE_DIR}")

find_file(FIRN_LAVAPIPE share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json PATHS ${CMAKE_PREFIX_PATH} REQUIRED)
find_path(FIRN_LAYERS VkLayer_khronos_validation.json PATHS ${CMAKE_PREFIX_PATH}
          PATH_SUFFIXES share/vulkan/explicit_layer.d REQUIRED)
set(environment
    VK_DRIVER_FILES=${FIRN_LAVAPIPE}
    VK_ADD_LAYER_PATH=${FIRN_LAYERS}
    FIRN_VALIDATE=1
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
    OMP_WAIT_POLICY=passive
    TBB_ENABLE_SANITIZERS=1
    VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
    ASAN_OPTIONS=allocator_may_return_null=1
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt:print_suppressions=0)

foreach(source ${programs})
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(REPLACE / _ target ${name}_test)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test_support)
  # Linked as C++, so that the sanitizer replaces operator new and can tell which library leaked.
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LINKER_LANGUAGE CXX)
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()

# The longest start first.
set_tests_properties(light/exact tracers/hits session/session PROPERTIES COST 100)

if(FIRN_VIEWER)
  find_library(FIRN_XCB xcb REQUIRED)
  target_sources(viewer_window_test PRIVATE viewer/desktop.c)
  target_link_libraries(viewer_window_test PRIVATE ${FIRN_XCB})
  add_dependencies(viewer_window_test firn_program firn_viewer)
endif()

add_subdirectory(kernel)
add_subdirectory(rhi/shaders)

add_executable(firn_speed ${PROJECT_SOURCE_DIR}/bench/speed.c)
target_link_libraries(firn_speed PRIVATE test_support)
add_executable(firn_session_speed ${PROJECT_SOURCE_DIR}/bench/session.c)
target_link_libraries(firn_session_speed PRIVATE test_support)

foreach(name loading voxel_memory voxel_terrain)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/bench/${name}.c)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()
target_sources(voxel_terrain PRIVATE ${PROJECT_SOURCE_DIR}/bench/terrain.c ${PROJECT_SOURCE_DIR}/bench/terrain_regions.c)
