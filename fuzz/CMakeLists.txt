# Without FIRN_FUZZ the sources are only compiled, so that they are checked with everything else.
add_library(fuzz_targets OBJECT fuzzer.c json_mutation.c pack.c targets.c)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_targets PUBLIC firn $<TARGET_PROPERTY:firn,LINK_LIBRARIES>)

if(FIRN_FUZZ)
  add_executable(firn_fuzz)
  target_link_libraries(firn_fuzz PRIVATE fuzz_targets)
  target_link_options(firn_fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(firn_fuzz PROPERTIES LINKER_LANGUAGE CXX)

  # Assimp's parsers are not firn's, so a file that would go to them is refused.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/formats/assimp/library.c TARGET_DIRECTORY firn
               PROPERTY COMPILE_DEFINITIONS FIRN_ASSIMP="no-assimp-while-fuzzing")

  # Only the readers guide the search: the renderer's branches would fill the corpus with mere changes of view.
  get_target_property(readers firn SOURCES)
  list(FILTER readers INCLUDE REGEX "/src/(formats/|scene/|voxel/models_check|render/(job/(checkpoint|identity|shard)|schedule))")
  set_property(SOURCE ${readers} TARGET_DIRECTORY firn APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
