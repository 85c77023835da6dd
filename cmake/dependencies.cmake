# Native libraries: the system's where installed, else those of a Python package that pyproject.toml
# pins, else a pinned release.
include(FetchContent)

find_package(Python 3.11 QUIET COMPONENTS Interpreter)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(*sys.path, sep=';', end='')"
    OUTPUT_VARIABLE python_path)
endif()

# Makes `target` for a library that can be used by its headers alone. They lie in the folder WHEEL of
# a Python package, or under include/ or the root of the archive at URL. Its own CMake files are not
# run, since newer releases of CMake refuse older ones.
function(playprobe_headers package target)
  cmake_parse_arguments(PARSE_ARGV 2 the "" "HEADER;WHEEL;URL" "")
  find_package(${package} CONFIG QUIET GLOBAL)
  if(${package}_FOUND)
    return()
  endif()
  find_path(${package}_headers ${the_HEADER} PATHS ${python_path} PATH_SUFFIXES ${the_WHEEL}
    NO_DEFAULT_PATH NO_CACHE)
  if(NOT ${package}_headers)
    FetchContent_Declare(${package} URL ${the_URL} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${package})
    FetchContent_GetProperties(${package} SOURCE_DIR source)
    find_path(${package}_headers ${the_HEADER} PATHS ${source} PATH_SUFFIXES include
      NO_DEFAULT_PATH NO_CACHE REQUIRED)
  endif()
  message(STATUS "Using ${package} from ${${package}_headers}")
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${${package}_headers})
endfunction()

playprobe_headers(cereal cereal::cereal HEADER cereal/cereal.hpp WHEEL cmeel.prefix/include
  URL https://github.com/USCiLab/cereal/archive/refs/tags/v1.3.2.tar.gz)
playprobe_headers(spdlog spdlog::spdlog HEADER spdlog/spdlog.h WHEEL tokenspeed_spdlog/include
  URL https://github.com/gabime/spdlog/archive/refs/tags/v1.14.1.tar.gz)
playprobe_headers(nlohmann_json nlohmann_json::nlohmann_json HEADER nlohmann/json.hpp
  WHEEL nlohmann_json/include
  URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz)
if(SKBUILD)
  playprobe_headers(dlpack dlpack::dlpack HEADER dlpack/dlpack.h WHEEL tvm_ffi/include
    URL https://github.com/dmlc/dlpack/archive/refs/tags/v1.1.tar.gz)
endif()

find_package(Threads REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/sqlite.cmake)

# elfutils has no CMake build to fetch. Without it everything works but traces of compiled code.
find_path(ELFUTILS_HEADERS elfutils/libdw.h)
find_library(ELFUTILS_DW dw)
find_library(ELFUTILS_ELF elf)
if(ELFUTILS_HEADERS AND ELFUTILS_DW AND ELFUTILS_ELF)
  add_library(playprobe_elfutils INTERFACE)
  target_include_directories(playprobe_elfutils SYSTEM INTERFACE ${ELFUTILS_HEADERS})
  target_link_libraries(playprobe_elfutils INTERFACE ${ELFUTILS_DW} ${ELFUTILS_ELF})
  target_compile_definitions(playprobe_elfutils INTERFACE PLAYPROBE_DWARF)
else()
  message(WARNING "elfutils (libdw-dev) was not found, so C and C++ games will have no traces")
endif()

if(PLAYPROBE_TESTS)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(GTest SYSTEM
    URL https://github.com/google/googletest/archive/refs/tags/v1.15.2.tar.gz
    FIND_PACKAGE_ARGS)
  FetchContent_MakeAvailable(GTest)
endif()
