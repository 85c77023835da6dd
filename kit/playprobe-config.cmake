# The CMake package for a game's own build: find_package(playprobe), then playprobe_instrument().

# playprobe_instrument(<target>... [TRACE exact|sample])
#
# Lets each target include playprobe.h, and builds it so that playprobe can name its functions.
# `exact` adds the compiler's hooks; `sample` leaves the code as it is. The default is the run's
# --trace when playprobe starts the build, and otherwise `exact`.
function(playprobe_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TRACE "")
  set(kit ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(trace ${given_TRACE} $ENV{PLAYPROBE_TRACE} exact)
  list(GET trace 0 trace)
  if(NOT trace MATCHES "^(exact|sample)$")
    message(FATAL_ERROR "playprobe_instrument: TRACE must be exact or sample, not ${trace}")
  endif()

  set(hooks ${CMAKE_BINARY_DIR}/playprobe_hooks.cc)
  if(CMAKE_C_COMPILER_LOADED)
    set(hooks ${CMAKE_BINARY_DIR}/playprobe_hooks.c)
  endif()
  file(CONFIGURE OUTPUT ${hooks} CONTENT "#include <playprobe_hooks.h>\n")
  set(gnu "$<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>")
  set(clang "$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>")

  foreach(target ${given_UNPARSED_ARGUMENTS})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} SYSTEM PRIVATE ${kit})
    target_compile_options(${target} PRIVATE -g)
    # Or a function called `step` or `error` would give way to the C library's.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
    if(trace STREQUAL exact)
      target_sources(${target} PRIVATE ${hooks})
      target_compile_options(${target} PRIVATE
        "$<${gnu}:-finstrument-functions;-fsanitize-coverage=trace-pc$<COMMA>trace-cmp>"
        "$<${gnu}:-finstrument-functions-exclude-file-list=/usr/include/$<COMMA>/usr/lib/>"
        "$<${clang}:-finstrument-functions;-fsanitize-coverage=bb$<COMMA>trace-pc$<COMMA>trace-cmp$<COMMA>no-prune>")
    endif()
  endforeach()
endfunction()
