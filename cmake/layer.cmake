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

# Builds every source in the folder `name` into a shared library: the core, or the one named by INTO.
# Its headers are included as "playprobe/<name>/...", and only by layers that USE it: anything else
# fails to compile.
function(playprobe_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" INTO USES)
  list(TRANSFORM layer_USES PREPEND playprobe_)
  string(MAKE_C_IDENTIFIER playprobe_${name} target)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cc)
  if(PLAYPROBE_CUDA)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cu)
    list(APPEND sources ${kernels})
  endif()
  if(NOT TARGET playprobe_elfutils)
    list(FILTER sources EXCLUDE REGEX "/dwarf_[a-z]*\\.cc$")
  endif()
  if(NOT layer_INTO)
    set(layer_INTO playprobe)
    foreach(folder ${learning_folders})
      file(GLOB apart ${PROJECT_SOURCE_DIR}/${folder}/*)
      list(REMOVE_ITEM sources ${apart})
    endforeach()
  endif()
  add_library(${target} OBJECT ${sources})
  target_link_libraries(${target}
    PUBLIC ${layer_USES}
    PRIVATE playprobe_options cereal::cereal spdlog::spdlog Threads::Threads)
  target_link_libraries(${layer_INTO} PRIVATE ${target})

  if(NOT name MATCHES /) # Otherwise its headers come with its parent's.
    set(headers ${PROJECT_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${headers}/playprobe)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${headers}/playprobe/${name} SYMBOLIC)
    target_include_directories(${target} PUBLIC ${headers})
    target_include_directories(${layer_INTO} INTERFACE $<BUILD_INTERFACE:${headers}>)
  endif()
endfunction()
