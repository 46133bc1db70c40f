# Bullet and FFTW are peers to measure against. FFTW is under the GPL, so only this program may link it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(peers REQUIRED IMPORTED_TARGET bullet fftw3f)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kinelab-bench ${sources})
kinelab_warnings(kinelab-bench)
target_link_libraries(kinelab-bench PRIVATE kinelab_app PkgConfig::peers PkgConfig::stb hwy::hwy)
