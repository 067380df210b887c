# Everything that builds and tests firn. ./dev creates this environment, and creates it again when this file changes.
channels:
  - conda-forge
dependencies:
  # Compilers and checkers. All of LLVM's tools must be of one version.
  - clang=22.1.0
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  - lld=22.1.0
  - llvm-tools=22.1.0
  - cmake=4.4.4
  - ninja=1.13.2
  - pkg-config=0.29.2
  - shaderc=2026.3
  - spirv-tools=2026.4
  - patchelf=0.19.2
  - python=3.11.17
  - ruff=0.16.9
  - mypy=2.3.0
  # Devices
  - llvm-openmp=23.1.3
  - openimagedenoise=2.5.1
  - libvulkan-loader=1.4.341.0
  - libvulkan-headers=1.4.341.0
  # Formats
  - jansson=2.15.0
  - libpng=1.6.59
  - libjpeg-turbo=3.2.0
  - libwebp=1.6.0
  - sdl2_image=2.8.12
  - assimp=6.0.5
  - draco=1.5.7
  - meshoptimizer=1.0.1
  - openexr=3.4.15
  - zlib=1.3.2
  - libdeflate=1.25
  - lz4-c=1.10.0
  - libzip=1.12.1
  - zstd=1.5.7
  - xxhash=0.8.3
  # The viewer
  - glfw=3.5.1
  - imgui=1.92.8
  # Tests
  - cmocka=2.0.1
  - mesa-lavapipe=26.2.3
  - vulkan-validation-layers=1.4.341.0
