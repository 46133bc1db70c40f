# The package `kinelab`, in the build folder's python/: the files of python/kinelab, and the extension `_core`.
set(Python_EXECUTABLE ${KINELAB_PYTHON})
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/kinelab)
Python_add_library(kinelab_python MODULE WITH_SOABI)
kinelab_sources(kinelab_python *.cpp OPTIONS -O1)
kinelab_warnings(kinelab_python)
target_compile_definitions(kinelab_python PRIVATE KINELAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(kinelab_python PRIVATE kinelab_app pybind11::headers)
# Only the module's entry point is exported, so that another module's copy of a library cannot clash with ours.
target_link_options(kinelab_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(kinelab_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                CXX_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/kinelab/*.py*
                                    ${PROJECT_SOURCE_DIR}/python/kinelab/py.typed)
list(FILTER sources EXCLUDE REGEX "\\.pyc$")
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  configure_file(${source} ${package} COPYONLY)
endforeach()

set(KINELAB_PYTHON_DESTINATION lib/python3/dist-packages CACHE STRING "Where the module goes, under the prefix")
install(TARGETS kinelab_python DESTINATION ${KINELAB_PYTHON_DESTINATION}/kinelab COMPONENT python)
install(FILES ${sources} DESTINATION ${KINELAB_PYTHON_DESTINATION}/kinelab COMPONENT python)
