find_package(embree 4 REQUIRED GLOBAL)
target_link_libraries(firn PRIVATE embree)
firn_add_sources()

# Kernels pass structs by value, as GLSL must, which costs nothing once they are inlined.
set_source_files_properties(workers.c DIRECTORY . ${PROJECT_SOURCE_DIR} PROPERTIES
                            COMPILE_OPTIONS "$<$<NOT:$<BOOL:${FIRN_SANITIZE}>>:-mllvm;-inline-threshold=6000>")

# The kernels are compiled once more for processors with AVX2, and chosen at run time. The bits are the same.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_library(firn_avx2 OBJECT workers.c)
  target_include_directories(firn_avx2 PRIVATE $<TARGET_PROPERTY:firn,INCLUDE_DIRECTORIES>)
  target_link_libraries(firn_avx2 PRIVATE OpenMP::OpenMP_C embree)
  target_compile_options(firn_avx2 PRIVATE -march=x86-64-v3)
  target_compile_definitions(firn_avx2 PRIVATE CPU_WORKERS=CPU_WORKERS_AVX2)
  target_sources(firn PRIVATE $<TARGET_OBJECTS:firn_avx2>)
endif()
