# Compiler settings for all of the project's code, and the rule that makes a folder a layer.

add_library(playprobe_options INTERFACE)
# Contracted floating point would make play depend on the CPU.
set(flags -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-semantic-interposition)
if(PLAYPROBE_NATIVE)
  list(APPEND flags -march=native)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND flags -mavx2)
endif()
target_compile_options(playprobe_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
if(PLAYPROBE_CUDA)
  target_compile_definitions(playprobe_options INTERFACE PLAYPROBE_CUDA)
endif()

# Makes an include folder in which the headers of the folder `name` are "playprobe/<name>/...".
function(playprobe_headers name result)
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers}/playprobe)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${headers}/playprobe/${name} SYMBOLIC)
  set(${result} ${headers} PARENT_SCOPE)
endfunction()

# Builds every source in the folder `name` into the shared library. Its headers can be included only
# by layers that USE it: anything else fails to compile.
function(playprobe_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" USES)
  list(TRANSFORM layer_USES PREPEND playprobe_)
  playprobe_headers(${name} headers)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cc)
  if(PLAYPROBE_CUDA)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cu)
    list(APPEND sources ${kernels})
  endif()
  foreach(folder ${learning_folders})
    file(GLOB apart ${PROJECT_SOURCE_DIR}/${folder}/*)
    list(REMOVE_ITEM sources ${apart})
  endforeach()
  add_library(playprobe_${name} OBJECT ${sources})
  target_include_directories(playprobe_${name} PUBLIC ${headers})
  target_link_libraries(playprobe_${name}
    PUBLIC ${layer_USES}
    PRIVATE playprobe_options cereal::cereal spdlog::spdlog Threads::Threads)

  target_link_libraries(playprobe PRIVATE playprobe_${name})
  target_include_directories(playprobe INTERFACE $<BUILD_INTERFACE:${headers}>)
endfunction()
