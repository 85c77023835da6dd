# CUDA is compiled where nvcc is found, and chosen at run time. CUDAARCHS names other GPUs to compile
# for; the default runs on any from Turing on, and needs no compiling at start-up on Hopper.
find_program(PLAYPROBE_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin)
include(CMakeDependentOption)
cmake_dependent_option(PLAYPROBE_CUDA "Compile for GPUs too" ON PLAYPROBE_NVCC OFF)

if(PLAYPROBE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${PLAYPROBE_NVCC})
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  # Calling host code from the device is only a warning, and compiles to nothing.
  string(APPEND CMAKE_CUDA_FLAGS " -lineinfo -Werror cross-execution-space-call -diag-error 20011,20013,20014")
endif()
