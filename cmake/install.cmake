# `cmake --install BUILD --component library`: the core for C++ programs, with the kit.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/playprobe)
install(TARGETS playprobe EXPORT playprobe-targets LIBRARY COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT playprobe-targets NAMESPACE playprobe:: DESTINATION ${package} COMPONENT library)
install(DIRECTORY runtime instrumentation envs agents kg verify
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/playprobe COMPONENT library
  FILES_MATCHING PATTERN *.h PATTERN ppo EXCLUDE PATTERN ca2 EXCLUDE)
install(DIRECTORY kit DESTINATION ${package} COMPONENT library)

set(made ${PROJECT_BINARY_DIR}/package)
file(CONFIGURE OUTPUT ${made}/playprobe-config.cmake @ONLY CONTENT [[
include(${CMAKE_CURRENT_LIST_DIR}/playprobe-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/kit/playprobe-config.cmake)
]])
write_basic_package_version_file(${made}/playprobe-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${made}/ DESTINATION ${package} COMPONENT library)
