# The kernels are headers. Only their tables are built here.
add_executable(make_tables ${PROJECT_SOURCE_DIR}/tools/make_tables.c)
target_include_directories(make_tables PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(make_tables PRIVATE OpenMP::OpenMP_C m)
target_compile_options(make_tables PRIVATE -O2 -fno-sanitize=all)
target_link_options(make_tables PRIVATE -fno-sanitize=all)
set_target_properties(make_tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(tables ${CMAKE_CURRENT_BINARY_DIR}/tables.bin)
add_custom_command(OUTPUT ${tables} COMMAND make_tables ${tables} DEPENDS make_tables COMMENT "Computing tables")
add_custom_target(kernel_tables DEPENDS ${tables})
add_dependencies(firn kernel_tables)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/pack/tables.c TARGET_DIRECTORY firn PROPERTIES
                            OBJECT_DEPENDS ${tables} COMPILE_OPTIONS --embed-dir=${CMAKE_CURRENT_BINARY_DIR})
