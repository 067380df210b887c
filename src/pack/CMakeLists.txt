find_package(embree 4 REQUIRED GLOBAL)
target_link_libraries(firn PRIVATE embree)
firn_add_sources()
