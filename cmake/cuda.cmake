# CUDA is compiled where a working nvcc is found, and chosen at run time. CUDAARCHS names other GPUs
# to compile for; the default runs on any from Turing on, and on Hopper needs no compiling at start.
include(CheckLanguage)
include(CMakeDependentOption)

find_package(CUDAToolkit 12 QUIET)
if(CUDAToolkit_FOUND)
  check_language(CUDA)
endif()
cmake_dependent_option(PLAYPROBE_CUDA "Compile for GPUs too" ON CMAKE_CUDA_COMPILER OFF)

if(PLAYPROBE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # Which CMake 3.25.1 does not know.
  # The errors are for calls to host code from the device, which would otherwise compile to nothing.
  string(APPEND CMAKE_CUDA_FLAGS " -lineinfo"
    " -Werror cross-execution-space-call -diag-error 20011,20013,20014")
endif()
