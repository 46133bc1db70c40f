# The program with its desktop entry and manual, the sim library for find_package(kinelab), and the .deb.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS kinelab)
install(FILES packaging/kinelab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES packaging/kinelab.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES packaging/kinelab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/kinelab)
install(FILES README.md LICENSE TYPE DOC)
install(FILES packaging/copyright TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples/notebooks DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kinelab)
set_target_properties(kinelab_sim PROPERTIES EXPORT_NAME sim)
install(TARGETS kinelab_sim EXPORT kinelab-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/kinelab)
# An installed header is a promise to users, so only those on this list are installed.
file(STRINGS cmake/installed-headers.txt installed_headers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/installed-headers.txt)
foreach(header IN LISTS installed_headers)
  cmake_path(GET header PARENT_PATH folder)
  string(REGEX REPLACE "^include/kinelab" "" folder ${folder})
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kinelab/${folder})
endforeach()
install(EXPORT kinelab-targets NAMESPACE kinelab:: DESTINATION ${package_folder})
write_basic_package_version_file(kinelab-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/kinelab-config.cmake ${PROJECT_BINARY_DIR}/kinelab-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The kinelab project")
set(CPACK_PACKAGE_DESCRIPTION "Cloth, ropes, pendulums, bones, skinning and fluid, live or with no display.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so the linker does not know of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libglx-mesa0, libegl-mesa0, libgl1-mesa-dri")
if(KINELAB_PYTHON)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", python3-numpy")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "pkg-config, libglm-dev, libfmt-dev, libhwy-dev, libtbb-dev, libdeflate-dev, libstb-dev, libdraco-dev, libmeshoptimizer-dev, libwebp-dev")
include(CPack)
