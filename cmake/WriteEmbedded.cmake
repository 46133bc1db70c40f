# The script behind kinelab_embed. Each file becomes one string, which compiles far faster than a list of numbers.
string(REGEX MATCH "^(.*)::([^:]+)$" _ ${function})
file(WRITE ${source} "#include <string_view>\nnamespace ${CMAKE_MATCH_1} {\n"
                     "std::string_view ${CMAKE_MATCH_2}(std::string_view name) {\n")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(SIZE ${file} size)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${digits}")
  file(APPEND ${source} "  if (name == \"${name}\") return {\"${escaped}\", ${size}};\n")
endforeach()
file(APPEND ${source} "  return {};\n}\n}\n")
