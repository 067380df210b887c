# firn_add_shader(TARGET NAME SOURCE [DEFINES NAME[=VALUE]...])
#
# Compiles a GLSL file to SPIR-V, validates it and embeds it under NAME in `const Spirv TARGET_shaders[]`, which
# spirv_find searches for the target firn. A target's shaders are all added from one folder. The SPIR-V is also left in
# shaders/TARGET/NAME.spv under the build folder. The table has the source and the defines too, for gpu_glsl.c.
include_guard(GLOBAL)

find_program(FIRN_GLSLC glslc REQUIRED)
find_program(FIRN_SPIRV_VAL spirv-val REQUIRED)

function(firn_add_shader target name source)
  cmake_parse_arguments(PARSE_ARGV 3 shader "" "" DEFINES)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src OUTPUT_VARIABLE relative)
  set_property(TARGET ${target} PROPERTY FIRN_RECIPE_${name} "\"${relative}\", \"${shader_DEFINES}\"")
  list(TRANSFORM shader_DEFINES PREPEND -D)
  set(spirv ${PROJECT_BINARY_DIR}/shaders/${target}/${name}.spv)
  add_custom_command(
    OUTPUT ${spirv}
    COMMAND ${FIRN_GLSLC} -Werror --target-env=vulkan1.2 -I ${PROJECT_SOURCE_DIR}/src ${shader_DEFINES}
            -MD -MF ${spirv}.d -o ${spirv} ${source}
    COMMAND ${FIRN_SPIRV_VAL} --target-env vulkan1.2 --uniform-buffer-standard-layout ${spirv}
    DEPENDS ${source}
    DEPFILE ${spirv}.d
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  firn_add_shader_table(${target})
  set_property(TARGET ${target} APPEND PROPERTY FIRN_SHADERS ${name})
endfunction()

# Gives a target its table, which is written at the end of the calling folder, when every shader is known.
function(firn_add_shader_table target)
  get_target_property(has_table ${target} FIRN_HAS_SHADER_TABLE)
  if(NOT has_table)
    set_property(TARGET ${target} PROPERTY FIRN_HAS_SHADER_TABLE ON)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL firn_write_shader_table ${target})")
  endif()
endfunction()

function(firn_write_shader_table target)
  set(folder ${PROJECT_BINARY_DIR}/shaders/${target})
  set(arrays "")
  set(entries "")
  set(files "")
  get_property(names TARGET ${target} PROPERTY FIRN_SHADERS)
  foreach(name ${names})
    string(MAKE_C_IDENTIFIER ${name}_bytes array)
    string(APPEND arrays "alignas(uint32_t) static const unsigned char ${array}[] = {\n#embed \"${name}.spv\"\n};\n")
    get_property(recipe TARGET ${target} PROPERTY FIRN_RECIPE_${name})
    string(APPEND entries "    {(const uint32_t *)${array}, sizeof ${array}, \"${name}\", ${recipe}},\n")
    list(APPEND files ${folder}/${name}.spv)
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shader_table.c.in ${folder}/table.c @ONLY)

  # A rule belongs to a target of the folder that made it, which `target` need not be.
  add_custom_target(${target}_shaders DEPENDS ${files})
  add_dependencies(${target} ${target}_shaders)
  target_sources(${target} PRIVATE ${folder}/table.c)
  set_source_files_properties(${folder}/table.c TARGET_DIRECTORY ${target} PROPERTIES OBJECT_DEPENDS "${files}")
endfunction()
