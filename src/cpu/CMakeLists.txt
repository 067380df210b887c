find_package(embree 4 REQUIRED GLOBAL)
target_link_libraries(firn PRIVATE embree)
firn_add_sources()

# Kernels pass structs by value, as GLSL must, which costs nothing once they are inlined.
set_source_files_properties(workers.c DIRECTORY . ${PROJECT_SOURCE_DIR} PROPERTIES
                            COMPILE_OPTIONS "$<$<NOT:$<BOOL:${FIRN_SANITIZE}>>:-O3;-mllvm;-inline-threshold=40000>")

# The kernels are compiled again for processors with AVX2, with and without the rare features, and chosen at run time.
# The bits are the same.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  foreach(variant AVX2 LEAN)
    string(TOLOWER firn_${variant} target)
    add_library(${target} OBJECT workers.c)
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:firn,INCLUDE_DIRECTORIES>)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C embree)
    target_compile_options(${target} PRIVATE -march=x86-64-v3)
    target_compile_definitions(${target} PRIVATE CPU_WORKERS=CPU_WORKERS_${variant})
    target_sources(firn PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
  target_compile_definitions(firn_lean PRIVATE FEATURE_LIMIT=FIRST_RARE_FEATURE)
endif()
