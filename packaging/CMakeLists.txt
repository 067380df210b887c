# What `cmake --install` gives. The target `firn` keeps all its symbols, for the tests; the two libraries that are
# made from it here export the functions of firn.h and nothing else.
include(CMakePackageConfigHelpers)

set(header ${PROJECT_SOURCE_DIR}/include/firn.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX REPLACE "\n *(//|typedef)[^\n]*" "" declarations "${declarations}")
string(REGEX MATCHALL "firn_[a-z0-9_]+\\(" exports "${declarations}")
list(TRANSFORM exports REPLACE "\\(" "")
list(JOIN exports "\n" export_lines)
file(CONFIGURE OUTPUT exports.txt CONTENT "${export_lines}\n")
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")

file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(firn_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_libraries(firn_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,firn>)
target_link_options(firn_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map
                    LINKER:--as-needed)
set_target_properties(firn_shared PROPERTIES OUTPUT_NAME firn VERSION ${PROJECT_VERSION} INSTALL_RPATH $ORIGIN
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/exports.map)

# An archive can hide a symbol only from outside its object, so all of firn becomes one.
add_custom_command(
  OUTPUT libfirn.a
  BYPRODUCTS firn.o
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o firn.o --whole-archive $<TARGET_FILE:firn> --no-whole-archive
          $<TARGET_FILE:draco::draco_static>
  COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=exports.txt firn.o
  COMMAND ${CMAKE_AR} rcs libfirn.a firn.o
  DEPENDS firn ${CMAKE_CURRENT_BINARY_DIR}/exports.txt
  COMMENT "Making the static library"
  VERBATIM)
add_custom_target(firn_static ALL DEPENDS libfirn.a)

install(TARGETS firn_shared)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libfirn.a TYPE LIB)
install(FILES ${header} TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)

# The static library needs what the shared one turned out to.
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
add_custom_command(
  TARGET firn_shared POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DOBJDUMP=${CMAKE_OBJDUMP} -DLIBRARY=$<TARGET_FILE:firn_shared> -DVERSION=${PROJECT_VERSION}
          -DSONAME=$<TARGET_SONAME_FILE_NAME:firn_shared> -DLIB_TO_INCLUDE=${lib_to_include}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/describe.cmake
  VERBATIM)
write_basic_package_version_file(firn-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/firn.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/firn-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/firn-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/firn)
