# The learning library: models/, and the agents that need it. It is built if the Python in use has
# torch, whose own CMake package would demand a CUDA toolkit even to build for the CPU.
set(find_torch "from importlib import metadata as m
print(m.version('torch'), m.distribution('torch').locate_file('torch'), sep=';', end='')")
if(DEFINED ENV{PLAYPROBE_TORCH_PYTHON})
  # pip builds apart from the user's packages, and hides them by variables that -E ignores.
  execute_process(COMMAND "$ENV{PLAYPROBE_TORCH_PYTHON}" -E -c "${find_torch}"
    OUTPUT_VARIABLE torch ERROR_QUIET)
  if(NOT torch)
    message(FATAL_ERROR "PLAYPROBE_TORCH_PYTHON is '$ENV{PLAYPROBE_TORCH_PYTHON}', which is no "
      "Python with torch: install torch first, and give the interpreter's whole path")
  endif()
elseif(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "${find_torch}" OUTPUT_VARIABLE torch ERROR_QUIET)
endif()
cmake_dependent_option(PLAYPROBE_LEARNING "Build the learning agents" ON torch OFF)
if(NOT PLAYPROBE_LEARNING)
  return()
endif()
list(POP_FRONT torch torch_version torch_folder)
if(torch_version VERSION_LESS 2.11)
  message(FATAL_ERROR "The learning agents need torch 2.11 or newer, not ${torch_version}: "
    "upgrade it, or set PLAYPROBE_LEARNING=OFF")
endif()
playprobe_headers(Eigen3 Eigen3::Eigen HEADER Eigen/Core WHEEL cmeel.prefix/include/eigen3
  URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz)

add_library(playprobe_learning SHARED)
add_library(playprobe::learning ALIAS playprobe_learning)
set_target_properties(playprobe_learning PROPERTIES INSTALL_RPATH $ORIGIN)
playprobe_layer(models USES envs INTO playprobe_learning)
playprobe_layer(agents/ppo USES agents models INTO playprobe_learning)
playprobe_layer(agents/ca2 USES agents models INTO playprobe_learning)
target_link_libraries(playprobe_agents_ca2 PRIVATE nlohmann_json::nlohmann_json)

target_link_libraries(playprobe_learning PUBLIC playprobe)
target_link_libraries(playprobe_models PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS}
  ${torch_folder}/lib/libtorch_cpu.so ${torch_folder}/lib/libc10.so)
if(PLAYPROBE_CUDA)
  target_compile_definitions(playprobe_models PUBLIC PLAYPROBE_CUDA)
  target_compile_definitions(playprobe_learning INTERFACE PLAYPROBE_CUDA)
  target_link_libraries(playprobe_models PRIVATE CUDA::cudart_static)
endif()
# The version is there so that another torch in the same folder causes a rebuild.
file(GLOB torch_sources CONFIGURE_DEPENDS models/*/torch_*.cc)
set_source_files_properties(${torch_sources} PROPERTIES
  COMPILE_OPTIONS "-isystem;${torch_folder}/include"
  COMPILE_DEFINITIONS PLAYPROBE_TORCH="${torch_version}")

# Unlike play, learning need only repeat on one machine. NaN and infinity keep their meaning.
set(flags -ffp-contract=fast -fno-math-errno -fno-trapping-math -fno-signed-zeros -fassociative-math
  -Wno-maybe-uninitialized)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND flags -mfma)
endif()
add_library(playprobe_fast_floats INTERFACE) # Linked last, so that it overrides the usual options.
target_compile_options(playprobe_fast_floats INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
target_link_libraries(playprobe_models PRIVATE playprobe_fast_floats)
target_link_libraries(playprobe_agents_ppo PRIVATE playprobe_fast_floats)
