find_package(jansson REQUIRED)
find_package(libjpeg-turbo REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
target_link_libraries(firn PRIVATE jansson::jansson libjpeg-turbo::turbojpeg OpenEXR::OpenEXRCore PNG::PNG)

firn_add_sources()
