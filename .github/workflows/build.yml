# docs/systems.md says which of these builds have been tried.
name: build
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: make run
      - run: make test

  windows-zip:
    runs-on: ubuntu-24.04
    container: debian:13
    steps:
      - uses: actions/checkout@v4
      - run: "sed -i 's/^Types: deb$/& deb-src/' /etc/apt/sources.list.d/debian.sources"
      - run: scripts/build-windows
      - uses: actions/upload-artifact@v4
        with:
          name: kinelab-windows
          path: build-windows/kinelab-windows.zip

  # The runners of Windows have no OpenGL 3.3, so nothing is drawn.
  windows-zip-runs:
    needs: windows-zip
    runs-on: windows-2022
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: kinelab-windows
      - run: Expand-Archive kinelab-windows.zip .
      - run: kinelab\kinelab.exe run drape --frames 60 --csv 'my tables\é.csv' --obj meshes

  windows-vcpkg:
    runs-on: windows-2022
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: scripts/fetch-sources
      - run: >
          cmake --preset default --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
          -DVCPKG_TARGET_TRIPLET=x64-mingw-static -DVCPKG_HOST_TRIPLET=x64-mingw-static
          -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++
          -DCMAKE_PREFIX_PATH="$PWD/build-sources" -DKINELAB_GLAD="$PWD/build-sources/Scripts/glad.exe"
      - run: cmake --build build
      - run: ctest --preset default --parallel 4

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: brew bundle
      - run: scripts/fetch-sources
      - run: cmake -S build-sources/meshoptimizer -B build-meshoptimizer -DCMAKE_BUILD_TYPE=Release --install-prefix "$PWD/build-sources"
      - run: cmake --build build-meshoptimizer --target install
      - run: cmake --preset default -DCMAKE_PREFIX_PATH="$PWD/build-sources" -DKINELAB_TESTS=OFF
      - run: cmake --build build
      - run: build/kinelab run drape --frames 60 --csv drape.csv --png frames
