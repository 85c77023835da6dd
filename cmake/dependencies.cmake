# Native libraries: the system's where installed, else a pinned release.
include(FetchContent)

set(JUST_INSTALL_CEREAL ON)
set(SPDLOG_BUILD_PIC ON)
set(INSTALL_GTEST OFF)
set(BUILD_MOCK OFF)
FetchContent_Declare(cereal SYSTEM
  URL https://github.com/USCiLab/cereal/archive/refs/tags/v1.3.2.tar.gz
  FIND_PACKAGE_ARGS)
FetchContent_Declare(spdlog SYSTEM
  URL https://github.com/gabime/spdlog/archive/refs/tags/v1.14.1.tar.gz
  FIND_PACKAGE_ARGS)
FetchContent_Declare(dlpack SYSTEM
  URL https://github.com/dmlc/dlpack/archive/refs/tags/v1.1.tar.gz
  FIND_PACKAGE_ARGS)
FetchContent_Declare(Eigen3 SYSTEM
  URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz
  FIND_PACKAGE_ARGS)
FetchContent_Declare(nlohmann_json SYSTEM
  URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  FIND_PACKAGE_ARGS)
FetchContent_Declare(GTest SYSTEM
  URL https://github.com/google/googletest/archive/refs/tags/v1.15.2.tar.gz
  FIND_PACKAGE_ARGS)

find_package(Threads REQUIRED)
find_package(SQLite3 3.35)
if(NOT SQLite3_FOUND)
  enable_language(C)
  FetchContent_Declare(sqlite URL https://www.sqlite.org/2024/sqlite-amalgamation-3460100.zip)
  FetchContent_MakeAvailable(sqlite)
  add_library(sqlite STATIC ${sqlite_SOURCE_DIR}/sqlite3.c)
  target_include_directories(sqlite SYSTEM PUBLIC ${sqlite_SOURCE_DIR})
  add_library(SQLite::SQLite3 ALIAS sqlite)
endif()
FetchContent_MakeAvailable(cereal spdlog nlohmann_json)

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
if(SKBUILD)
  FetchContent_MakeAvailable(dlpack)
endif()
if(PLAYPROBE_TESTS)
  FetchContent_MakeAvailable(GTest)
endif()
