firn_add_sources()

# The denoiser is opened on first use, so only its header and its name are needed here.
find_package(OpenImageDenoise 2 REQUIRED GLOBAL)
target_include_directories(firn SYSTEM PRIVATE $<TARGET_PROPERTY:OpenImageDenoise,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(firn PRIVATE FIRN_DENOISER="$<TARGET_SONAME_FILE_NAME:OpenImageDenoise>")
