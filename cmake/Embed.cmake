# kinelab_embed(target function files...) links the files into the target and defines
#   std::string_view function(std::string_view name)
# which gives a file's bytes by its name without the folder, or nothing if there is no such file.
function(kinelab_embed target function)
  string(MAKE_C_IDENTIFIER ${function} prefix)
  string(REGEX MATCH "^(.*)::([^:]+)$" _ ${function})
  set(namespace ${CMAKE_MATCH_1})
  set(function_name ${CMAKE_MATCH_2})
  set(blobs "")
  set(lookups "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${prefix}_${name} symbol)
    string(APPEND blobs
           "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n.popsection)\");\n"
           "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND lookups "  if (name == \"${name}\") return {${symbol}, ${symbol}_end};\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${prefix}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "#include <string_view>
@blobs@
namespace @namespace@ {
std::string_view @function_name@([[maybe_unused]] std::string_view name) {
@lookups@  return {};
}
}
")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
