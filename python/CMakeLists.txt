find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cc games/*.cc)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_core PRIVATE playprobe playprobe_options dlpack::dlpack)
# Bindings do no work of their own, and optimising them fully doubles their build time.
file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cc)
set_source_files_properties(${bindings} PROPERTIES COMPILE_OPTIONS -O1)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN)

pybind11_add_module(_scoring NO_EXTRAS scoring/module.cc)
target_include_directories(_scoring PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_scoring PRIVATE playprobe playprobe_options)
set_target_properties(_scoring PROPERTIES INSTALL_RPATH $ORIGIN)

install(TARGETS _core _scoring playprobe LIBRARY DESTINATION playprobe COMPONENT python)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/kit DESTINATION playprobe COMPONENT python)
foreach(game kitchen blockworld)
  install(FILES ${PROJECT_SOURCE_DIR}/envs/${game}/CHANGELOG.md
    DESTINATION playprobe/changelogs RENAME ${game}.md COMPONENT python)
endforeach()

if(PLAYPROBE_LEARNING)
  pybind11_add_module(_learning NO_EXTRAS learning_module.cc)
  target_link_libraries(_learning PRIVATE playprobe_learning playprobe_options)
  set_target_properties(_learning PROPERTIES INSTALL_RPATH $ORIGIN)
  # Read before the module is loaded, which with another torch could fail in any way.
  file(CONFIGURE OUTPUT _learning.torch CONTENT ${torch_version})
  install(TARGETS _learning playprobe_learning LIBRARY DESTINATION playprobe COMPONENT python)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_learning.torch DESTINATION playprobe COMPONENT python)
endif()
