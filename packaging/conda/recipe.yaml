# rattler-build build --recipe packaging/conda --channel conda-forge --output-dir FOLDER
package:
  name: firn
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - export LDFLAGS="-L$PREFIX/lib -Wl,-rpath,$PREFIX/lib"
    - >
      cmake -G Ninja -B conda-build -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O2 -DCMAKE_CXX_FLAGS_RELEASE=-O2
      -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_LINKER_TYPE=LLD -DFIRN_TESTS=OFF
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
    - cmake --build conda-build --target install --parallel "$CPU_COUNT"

requirements:
  build:
    - clang 22.1.0.*
    - clangxx 22.1.0.*
    - lld 22.1.0.*
    - llvm-tools 22.1.0.*
    - cmake
    - ninja
    - pkg-config
    - python
    - shaderc
    - spirv-tools
  # Each of these but meshoptimizer adds itself to what the package needs, at a version that fits.
  host:
    - llvm-openmp
    - openimagedenoise 2.*
    - libvulkan-loader
    - libvulkan-headers
    - jansson
    - libpng
    - libjpeg-turbo
    - libwebp-base
    - sdl2_image
    - assimp 6.*
    - draco
    - meshoptimizer
    - openexr
    - zlib
    - libdeflate
    - lz4-c
    - libzip
    - zstd
    - xxhash
    - glfw
    - imgui
  run:
    - libgcc
    - libstdcxx
    - ${{ pin_compatible("meshoptimizer") }}

tests:
  - script:
      - printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' > triangle.obj
      - firn render triangle.obj -o triangle.png --size 64x64 --spp 4 --denoise on

about:
  summary: A physically based renderer for meshes and voxel worlds, on any Vulkan GPU or on the CPU
  license: MIT
  license_file: LICENSE
