include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc)
add_executable(playprobe_tests EXCLUDE_FROM_ALL ${sources})
if(NOT SKBUILD)
  set_target_properties(playprobe_tests PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()

# Those that `./run gpu` needs, which build much sooner than all.
add_executable(playprobe_gpu_tests EXCLUDE_FROM_ALL envs/batch_devices_test.cc)

foreach(tests playprobe_tests playprobe_gpu_tests)
  target_include_directories(${tests} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${tests} PRIVATE playprobe playprobe_options GTest::gmock GTest::gtest_main)
endforeach()
gtest_discover_tests(playprobe_tests DISCOVERY_MODE PRE_TEST)
