# layout_test.c includes what the shader compiler made of the stored structs. It is run without optimisation, which
# would drop the names.
set(shader ${CMAKE_CURRENT_SOURCE_DIR}/layout.comp)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/ListLayout.cmake)
add_custom_command(
  OUTPUT spirv_layout.inc
  COMMAND ${FIRN_GLSLC} -O0 -S --target-env=vulkan1.2 -I ${PROJECT_SOURCE_DIR}/src -MD -MF spirv_layout.d
          -MT spirv_layout.inc -o layout.spvasm ${shader}
  COMMAND ${CMAKE_COMMAND} -DASSEMBLY=layout.spvasm -DOUTPUT=spirv_layout.inc -P ${script}
  DEPENDS ${shader} ${script}
  DEPFILE spirv_layout.d
  COMMENT "Listing the layout of stored structs"
  VERBATIM)
add_custom_target(spirv_layout DEPENDS spirv_layout.inc)
add_dependencies(kernel_layout_test spirv_layout)
target_include_directories(kernel_layout_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
