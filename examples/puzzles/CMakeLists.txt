# Builds one of Simon Tatham's puzzles, from the untouched sources in PUZZLES, as <puzzle>.so.
cmake_minimum_required(VERSION 3.25)
project(puzzle_adapter C)
find_package(playprobe REQUIRED)

set(shared combi divvy drawing dsf findloop latin malloc matching midend misc random sort tdq tree234)
list(TRANSFORM shared REPLACE .+ ${PUZZLES}/\\0.c)

# Boards have at most 5 by 5 squares. Each is a game ID, as a player would type it.
function(puzzle name)
  add_library(${name}.so MODULE EXCLUDE_FROM_ALL adapter.c screen.c ${PUZZLES}/${name}.c ${shared})
  set_target_properties(${name}.so PROPERTIES PREFIX "" SUFFIX "")
  target_include_directories(${name}.so PRIVATE ${PUZZLES})
  list(JOIN ARGN "\",\"" boards)
  target_compile_definitions(${name}.so PRIVATE BOARDS="${boards}")
  target_link_libraries(${name}.so PRIVATE m)
  playprobe_instrument(${name}.so)
endfunction()

puzzle(fifteen 2x2 3x3 4x4)
puzzle(flood 3x3c3m2 5x5c4m3)
puzzle(lightup 3x3b20s0d0 5x5b20s2d1)
puzzle(mines 4x4n2 5x5n4)
puzzle(range 3x3:i 3x3 5x4)
puzzle(singles 3x3de 5x5dk)
puzzle(slant 2x2de 5x5dh)
puzzle(solo 2x2 2x2k)
