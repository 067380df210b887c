find_package(jansson REQUIRED GLOBAL)
find_package(libjpeg-turbo REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
target_link_libraries(firn PRIVATE jansson::jansson libjpeg-turbo::turbojpeg OpenEXR::OpenEXRCore PNG::PNG)

pkg_check_modules(WORLDS REQUIRED IMPORTED_TARGET GLOBAL libdeflate liblz4 libxxhash libzip)
target_link_libraries(firn PRIVATE PkgConfig::WORLDS)

firn_add_sources()
