include(GoogleTest)

function(playprobe_test_program name library)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE -O1) # More would take longer to build than it saves.
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF) # So tests may reuse names.
  target_link_libraries(${name} PRIVATE ${library} playprobe_options GTest::gmock GTest::gtest_main)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc)
list(TRANSFORM learning_folders APPEND /*_test.cc OUTPUT_VARIABLE patterns)
file(GLOB learning_sources CONFIGURE_DEPENDS ${patterns})
list(REMOVE_ITEM sources ${learning_sources})

playprobe_test_program(playprobe_tests playprobe ${sources})
gtest_discover_tests(playprobe_tests DISCOVERY_MODE PRE_TEST)
if(NOT SKBUILD)
  set_target_properties(playprobe_tests PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
# Those that `./run gpu` needs, which build much sooner than all.
playprobe_test_program(playprobe_gpu_tests playprobe envs/batch/batch_devices_test.cc)

# Apart, since loading LibTorch would slow the start of every other test.
if(PLAYPROBE_LEARNING)
  playprobe_test_program(playprobe_learning_tests playprobe_learning ${learning_sources})
  gtest_discover_tests(playprobe_learning_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)
  add_dependencies(playprobe_tests playprobe_learning_tests)
  add_dependencies(playprobe_gpu_tests playprobe_learning_tests)
endif()
