cmake_minimum_required(VERSION 3.25)
project(playprobe VERSION 0.1.0 LANGUAGES CXX)

option(PLAYPROBE_TESTS "Add the C++ tests and benchmarks" OFF)
option(PLAYPROBE_SCORING "Add the answer keys that `bench --protocol` needs" ON)
option(PLAYPROBE_NATIVE "Tune for the CPU of this machine" OFF)
# Most of a source's time goes on headers and templates that its neighbours use too.
option(CMAKE_UNITY_BUILD "Compile sources eight at a time" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)
include(cmake/layer.cmake)

# One shared library holds every layer, so that registries exist once however many modules load.
add_library(playprobe SHARED)
add_library(playprobe::playprobe ALIAS playprobe)
target_compile_features(playprobe PUBLIC cxx_std_20)

set(learning_folders models agents/ppo agents/ca2) # These need LibTorch, and make a library of their own.
playprobe_layer(runtime)
playprobe_layer(instrumentation USES runtime)
# Pairing the hooks' stores in vector registers only delays them.
set_source_files_properties(instrumentation/hooks/hook_tracer.cc PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
if(TARGET playprobe_elfutils)
  target_link_libraries(playprobe_instrumentation PRIVATE playprobe_elfutils)
  target_link_libraries(playprobe PRIVATE playprobe_elfutils)
endif()
playprobe_layer(envs USES instrumentation)
target_include_directories(playprobe_envs PRIVATE kit)
target_link_libraries(playprobe_envs PRIVATE nlohmann_json::nlohmann_json)
# The built-in games are compiled here, and the sampler has to name what is inlined in them.
set_source_files_properties(envs/registry.cc PROPERTIES COMPILE_OPTIONS -g1)
if(PLAYPROBE_CUDA)
  set_source_files_properties(envs/no_cuda_batch.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()
playprobe_layer(kg USES envs)
target_link_libraries(playprobe_kg PRIVATE SQLite::SQLite3)
target_link_libraries(playprobe PRIVATE SQLite::SQLite3)
playprobe_layer(agents USES kg)
playprobe_layer(verify USES agents)
# Its time goes on waiting for games, and -O3 takes half as long again to compile.
target_compile_options(playprobe_verify PRIVATE $<$<CONFIG:Release>:-O2>)
include(cmake/learning.cmake)
include(cmake/install.cmake)

if(SKBUILD)
  add_subdirectory(python)
endif()
if(PLAYPROBE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
