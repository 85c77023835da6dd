include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc)
add_executable(playprobe_tests EXCLUDE_FROM_ALL ${sources})
if(NOT SKBUILD)
  set_target_properties(playprobe_tests PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
target_include_directories(playprobe_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(playprobe_tests
  PRIVATE playprobe playprobe_options GTest::gmock GTest::gtest_main)
gtest_discover_tests(playprobe_tests DISCOVERY_MODE PRE_TEST)
