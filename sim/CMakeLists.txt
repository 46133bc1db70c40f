kinelab_library(kinelab_sim)
add_library(kinelab::sim ALIAS kinelab_sim)
kinelab_sources(kinelab_sim *.cpp ${KINELAB_SYSTEM_SOURCES})
# More optimisation than this would lengthen the build by more than it would shorten the reading of a file.
kinelab_sources(kinelab_sim gltf/*.cpp io/*.cpp mocap/*.cpp script/*.cpp OPTIONS -O1 READERS)
target_include_directories(kinelab_sim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                              $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(kinelab_sim PUBLIC cxx_std_20)

# Every Highway target is one more compilation of every kernel, so of those that it ranks above plain NEON only three
# are kept. The other x86 ones add nothing over these, which a Zen 4 or a Sapphire Rapids runs too, and SVE's vectors
# cannot be members of a struct. Naming what is kept also leaves out the targets of later versions.
set(plain_neon HWY_NEON_WITHOUT_AES)
if(hwy_VERSION VERSION_LESS 1.1)
  set(plain_neon HWY_NEON)
endif()
set(disabled_targets "((${plain_neon}-1)&~(HWY_SSE4|HWY_AVX2|HWY_AVX3))")
# With the sanitizers' checks each takes minutes, so they see only AVX2 and plain C++.
if(KINELAB_SANITIZE)
  string(APPEND disabled_targets "|HWY_SSE4|HWY_AVX3")
endif()
target_compile_definitions(kinelab_sim PRIVATE "HWY_DISABLED_TARGETS=(${disabled_targets})")

target_link_libraries(kinelab_sim
  PRIVATE hwy::hwy TBB::tbb meshoptimizer::meshoptimizer PkgConfig::deflate draco::draco PkgConfig::webp stb
          $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:FastFloat::fast_float>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# GCC vectorises stb_image_write's row filter only at this level.
set_source_files_properties(io/png.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
