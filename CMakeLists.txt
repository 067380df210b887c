cmake_minimum_required(VERSION 3.25)
project(firn VERSION 0.1.0 LANGUAGES C CXX)

option(FIRN_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(FIRN_FUZZ "Build firn_fuzz, with libFuzzer" OFF)
option(FIRN_TESTS "Build the tests, examples and benchmarks" ON)
option(FIRN_VIEWER "Build the viewer, which needs GLFW and Dear ImGui" ON)

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "firn needs clang: its kernels use clang's vector types")
endif()

# Contraction is off because fused multiply-add breaks watertight edges and makes bits differ between processors.
set(FIRN_ARITHMETIC -ffp-contract=off -fno-math-errno)
add_compile_options(${FIRN_ARITHMETIC} -flax-vector-conversions=none
                    -Wall -Wextra -Wshadow -Wdouble-promotion -Wmissing-prototypes -Wvla -Wno-psabi)
add_compile_definitions(_GNU_SOURCE)
if(FIRN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(PREPEND CMAKE_INSTALL_RPATH $ORIGIN/${bin_to_lib})

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)

add_library(firn STATIC)
target_include_directories(firn PUBLIC include PRIVATE src)
target_link_libraries(firn PRIVATE OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})

# Adds every source file in and below the calling folder to the library.
function(firn_add_sources)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
  target_sources(firn PRIVATE ${sources})
endfunction()

foreach(layer base kernel voxel scene formats pack cpu vulkan render)
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(apps)
if(NOT FIRN_SANITIZE)
  add_subdirectory(packaging)
endif()

if(FIRN_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
