find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB games CONFIGURE_DEPENDS games/*.cc)
add_library(python_games OBJECT ${games})
target_include_directories(python_games PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(python_games PUBLIC playprobe playprobe_options pybind11::module)
set_target_properties(python_games PROPERTIES CXX_VISIBILITY_PRESET hidden)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cc)
pybind11_add_module(_core NO_EXTRAS ${bindings})
target_link_libraries(_core PRIVATE python_games dlpack::dlpack)
# Bindings do no work of their own, and optimising them fully doubles their build time.
target_compile_options(_core PRIVATE -O1)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN)

set(modules _core _watch)
if(PLAYPROBE_SCORING)
  list(APPEND modules _scoring)
  pybind11_add_module(_scoring NO_EXTRAS scoring/module.cc)
  target_include_directories(_scoring PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(_scoring PRIVATE playprobe playprobe_options)
  set_target_properties(_scoring PROPERTIES INSTALL_RPATH $ORIGIN)
  add_dependencies(_scoring _core)
endif()

file(GLOB watching CONFIGURE_DEPENDS watching/*.cc)
pybind11_add_module(_watch NO_EXTRAS ${watching})
target_link_libraries(_watch PRIVATE playprobe_options Threads::Threads)

# Type stubs are read off each module once it is built.
foreach(module ${modules})
  add_custom_command(TARGET ${module} POST_BUILD
    COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py ${module})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stubs/playprobe/${module}.pyi
    DESTINATION playprobe COMPONENT python)
endforeach()

install(TARGETS ${modules} playprobe LIBRARY DESTINATION playprobe COMPONENT python)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/kit DESTINATION playprobe COMPONENT python)
foreach(game kitchen blockworld)
  install(FILES ${PROJECT_SOURCE_DIR}/envs/builtin/${game}/CHANGELOG.md
    DESTINATION playprobe/changelogs RENAME ${game}.md COMPONENT python)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/shop DESTINATION playprobe/examples
  COMPONENT python PATTERN __pycache__ EXCLUDE PATTERN .playprobe EXCLUDE
  PATTERN playprobe-out EXCLUDE)

if(PLAYPROBE_LEARNING)
  file(GLOB learning CONFIGURE_DEPENDS learning/*.cc)
  pybind11_add_module(_learning NO_EXTRAS ${learning})
  target_include_directories(_learning PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(_learning PRIVATE -O1)
  target_link_libraries(_learning PRIVATE playprobe_learning playprobe_options)
  set_target_properties(_learning PROPERTIES INSTALL_RPATH $ORIGIN)
  # Read before the module is loaded, which with another torch could fail in any way.
  file(CONFIGURE OUTPUT _learning.torch CONTENT ${torch_version})
  install(TARGETS _learning playprobe_learning LIBRARY DESTINATION playprobe COMPONENT python)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_learning.torch DESTINATION playprobe COMPONENT python)
endif()
