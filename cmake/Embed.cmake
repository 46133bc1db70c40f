# kinelab_embed(target function files...) links the files into the target and defines
#   std::string_view function(std::string_view name)
# which gives a file's bytes by its name without the folder, or nothing if there is no such file.
function(kinelab_embed target function)
  string(MAKE_C_IDENTIFIER ${function} stem)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  set(writer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dfunction=${function} "-Dfiles=${ARGN}" -Dsource=${source} -P ${writer}
    DEPENDS ${writer} ${ARGN}
    COMMENT "Embedding the files of ${function}"
    VERBATIM)
  set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
