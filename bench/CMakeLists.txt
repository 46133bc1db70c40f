# Bullet and FFTW are peers to measure against. FFTW is under the GPL, so only this program may link it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(peers REQUIRED IMPORTED_TARGET bullet fftw3f)

# It takes the laboratory, and the way to start Blender, from the tests.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kinelab-bench ${sources})
kinelab_warnings(kinelab-bench)
target_link_libraries(kinelab-bench PRIVATE kinelab_app test_support Eigen3::Eigen PkgConfig::peers PkgConfig::stb hwy::hwy)
