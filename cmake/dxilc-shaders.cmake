# dxilc_add_shaders(<target> SOURCES <file>... [OUTPUT_DIRECTORY <folder>] [HEADERS]
#                   [INCLUDE_DIRECTORIES <folder>...] [DEFINES <name[=value]>...] [OPTIONS <flag>...])
#
# Adds a target that compiles each source to <folder>/<its relative path>.dxil. With HEADERS, a .h
# beside each holds the container in an array named after that path: shaders_a_frag. A shader is
# compiled again when it, a file that it includes, or dxilc changes.
#
# The target's property DXILC_OUTPUTS lists the files. DXILC_EXECUTABLE names the compiler.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(dxilc_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HEADERS" "OUTPUT_DIRECTORY" "SOURCES;INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "dxilc_add_shaders(${target}) needs its files after SOURCES")
  endif()
  find_program(DXILC_EXECUTABLE dxilc REQUIRED)
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${target}.dir")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(flags ${arg_OPTIONS})
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags -I "${folder}")
  endforeach()
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND flags -D "${define}")
  endforeach()

  set(all_outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    # A source outside this folder still gets an output inside the output folder.
    string(REPLACE "../" "__/" name "${name}")
    set(stem "${arg_OUTPUT_DIRECTORY}/${name}")
    set(outputs "${stem}.dxil")
    set(header_flags)
    if(arg_HEADERS)
      string(MAKE_C_IDENTIFIER "${name}" variable)
      set(header_flags --header "${stem}.h" --header-variable "${variable}")
      list(APPEND outputs "${stem}.h")
    endif()
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND "${DXILC_EXECUTABLE}" "${source}" -o "${stem}.dxil" --depfile "${stem}.d" ${header_flags} ${flags}
      DEPENDS "${source}" "${DXILC_EXECUTABLE}"
      DEPFILE "${stem}.d"
      COMMENT "Compiling ${name} to DXIL"
      VERBATIM)
    list(APPEND all_outputs ${outputs})
  endforeach()

  add_custom_target(${target} ALL DEPENDS ${all_outputs})
  set_target_properties(${target} PROPERTIES DXILC_OUTPUTS "${all_outputs}")
endfunction()

cmake_policy(POP)
