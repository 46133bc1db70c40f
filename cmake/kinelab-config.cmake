# find_package(kinelab) gives the target kinelab::sim.
include(CMakeFindDependencyMacro)
foreach(package draco fmt glm hwy meshoptimizer TBB PkgConfig)
  find_dependency(${package})
endforeach()
pkg_check_modules(deflate REQUIRED QUIET IMPORTED_TARGET libdeflate)
pkg_check_modules(webp REQUIRED QUIET IMPORTED_TARGET libwebp)
pkg_check_modules(stb QUIET IMPORTED_TARGET stb)  # where there is none, kinelab has installed its own
include(${CMAKE_CURRENT_LIST_DIR}/kinelab-targets.cmake)
