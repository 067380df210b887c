firn_add_sources()
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
target_link_libraries(firn PRIVATE PkgConfig::XXHASH)
