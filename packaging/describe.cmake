# Writes the pkg-config and CMake package files, with the libraries that LIBRARY needs.
execute_process(COMMAND ${OBJDUMP} -p ${LIBRARY} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "NEEDED +lib[^\n]+" needed "${headers}")
list(FILTER needed EXCLUDE REGEX " libc\\.")
list(TRANSFORM needed REPLACE "NEEDED +" "-l:")
list(JOIN needed " " NEEDED)
configure_file(${CMAKE_CURRENT_LIST_DIR}/firn.pc.in firn.pc @ONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/firn-config.cmake.in firn-config.cmake @ONLY)
