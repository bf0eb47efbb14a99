# shc_add_shaders(NAME SOURCES file...
#                 [OUTPUT_DIRECTORY folder] [EXTENSION .spv] [REFLECTION]
#                 [INCLUDE_DIRECTORIES folder...] [DEFINES NAME[=VALUE]...] [OPTIONS word...]
#                 [OUTPUTS variable])
#
# Adds a target that compiles each source to a file of its own, and again when anything that the
# source imports or includes changes. docs/installing.md has the details.
function(shc_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 given "REFLECTION" "OUTPUT_DIRECTORY;EXTENSION;OUTPUTS"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shc_add_shaders does not know: ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED given_SOURCES)
    message(FATAL_ERROR "shc_add_shaders needs SOURCES")
  endif()
  if(NOT DEFINED given_EXTENSION)
    set(given_EXTENSION .spv)
  endif()
  if(NOT DEFINED given_OUTPUT_DIRECTORY)
    set(given_OUTPUT_DIRECTORY .)
  endif()
  cmake_path(ABSOLUTE_PATH given_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(flags ${given_OPTIONS})
  foreach(folder IN LISTS given_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I "${folder}")
  endforeach()
  foreach(define IN LISTS given_DEFINES)
    list(APPEND flags "-D${define}")
  endforeach()

  set(all_outputs)
  foreach(source IN LISTS given_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(IS_PREFIX CMAKE_CURRENT_SOURCE_DIR "${source}" is_inside)
    if(is_inside)
      cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE shown)
    else()
      cmake_path(GET source FILENAME shown)
    endif()
    string(REGEX REPLACE "\\.slang$" "" stem "${shown}")
    cmake_path(APPEND given_OUTPUT_DIRECTORY "${stem}${given_EXTENSION}" OUTPUT_VARIABLE code)
    cmake_path(GET code PARENT_PATH folder)
    set(outputs "${code}")
    set(reflection)
    if(given_REFLECTION)
      list(APPEND outputs "${code}.json")
      set(reflection -reflection-json "${code}.json")
    endif()
    add_custom_command(OUTPUT ${outputs}
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND shc::compiler "${source}" ${flags} -o "${code}" ${reflection} -depfile "${code}.d"
      DEPENDS shc::compiler "${source}"
      DEPFILE "${code}.d"
      COMMENT "Compiling shader ${shown}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND all_outputs ${outputs})
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${all_outputs})
  if(DEFINED given_OUTPUTS)
    set(${given_OUTPUTS} "${all_outputs}" PARENT_SCOPE)
  endif()
endfunction()
