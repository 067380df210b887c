find_package(jansson REQUIRED GLOBAL)
find_package(libjpeg-turbo REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
target_link_libraries(firn PRIVATE jansson::jansson libjpeg-turbo::turbojpeg OpenEXR::OpenEXRCore PNG::PNG)

pkg_check_modules(WORLDS REQUIRED IMPORTED_TARGET GLOBAL libdeflate liblz4 libxxhash libzip)
target_link_libraries(firn PRIVATE PkgConfig::WORLDS)

find_package(draco REQUIRED GLOBAL)
find_package(meshoptimizer REQUIRED GLOBAL)
pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET GLOBAL libwebp)
target_link_libraries(firn PRIVATE draco::draco_static meshoptimizer::meshoptimizer PkgConfig::WEBP)

# These are opened on first use, so only their headers and their names are needed here.
find_package(assimp 6 REQUIRED GLOBAL)
find_path(FIRN_SDL_HEADERS SDL2/SDL_image.h REQUIRED)
target_include_directories(firn SYSTEM PRIVATE $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>
                                               ${FIRN_SDL_HEADERS})
set_property(SOURCE assimp/library.c TARGET_DIRECTORY firn
             PROPERTY COMPILE_DEFINITIONS FIRN_ASSIMP="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")

firn_add_sources()
