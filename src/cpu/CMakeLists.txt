firn_add_sources()

# Kernels pass structs by value, as GLSL must, which costs nothing once they are inlined.
set_source_files_properties(workers.c path_steps.c frame_steps.c DIRECTORY . ${PROJECT_SOURCE_DIR} PROPERTIES
                            COMPILE_OPTIONS "$<$<NOT:$<BOOL:${FIRN_SANITIZE}>>:-O3;-mllvm;-inline-threshold=40000>")

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
cmake_path(GET CMAKE_C_COMPILER PARENT_PATH compiler_folder)
string(REGEX MATCH "^[0-9]+" llvm_version ${CMAKE_C_COMPILER_VERSION})
find_program(LLVM_OPT NAMES opt-${llvm_version} opt HINTS ${compiler_folder} REQUIRED)
file(GLOB widen_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/widen/*.py)

function(add_wide_steps name level architecture width)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name}_${width})
  set(flags -O2 -fPIC -march=${architecture} ${FIRN_ARITHMETIC})
  add_custom_command(
    OUTPUT ${stem}.o
    BYPRODUCTS ${stem}.ll ${stem}_wide.ll
    COMMAND ${CMAKE_C_COMPILER} -std=gnu23 ${flags} -Wno-psabi -I${PROJECT_SOURCE_DIR}/src -DLANE_WIDTH=${width}u
            -DSTEPS_LEVEL=${level} -MD -MF ${stem}.d -MT ${stem}.o -Xclang -disable-llvm-passes -S -emit-llvm
            ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c -o ${stem}.ll
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/widen/widen.py ${LLVM_OPT} ${width} ${stem}.ll
            ${stem}_wide.ll
    COMMAND ${CMAKE_C_COMPILER} ${flags} -mllvm -enable-ipra -c ${stem}_wide.ll -o ${stem}.o
    DEPENDS ${widen_sources}
    DEPFILE ${stem}.d
    COMMENT "Widening ${name}.c to ${width} lanes"
    VERBATIM)
  add_custom_target(wide_${name}_${width} DEPENDS ${stem}.o)
  add_dependencies(firn wide_${name}_${width})
  target_sources(firn PRIVATE ${stem}.o)
endfunction()

# Compiles the kernels again for a newer kind of processor. Wide steps cannot be sanitized, so such a build has none.
function(add_cpu_level level architecture width)
  string(TOLOWER firn_${level} target)
  add_library(${target} OBJECT workers.c)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:firn,INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C)
  target_compile_options(${target} PRIVATE -march=${architecture} -mprefer-vector-width=512)
  target_compile_definitions(${target} PRIVATE CPU_WORKERS=CPU_WORKERS_${level})
  target_sources(firn PRIVATE $<TARGET_OBJECTS:${target}>)
  if(NOT FIRN_SANITIZE)
    add_wide_steps(path_steps ${level} ${architecture} ${width})
    add_wide_steps(frame_steps ${level} ${architecture} ${width})
    target_compile_definitions(${target} PRIVATE STEPS_LEVEL=${level})
  endif()
endfunction()

add_cpu_level(AVX2 x86-64-v3 8)
add_cpu_level(AVX512 x86-64-v4 16)
