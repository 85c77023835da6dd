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

# Built-in games must stay valid device code. Checking that takes a CUDA compiler, but no GPU.
find_program(PLAYPROBE_NVCC nvcc)
if(PLAYPROBE_NVCC)
  add_test(NAME Kitchen.CompilesAsDeviceCode
    COMMAND ${PLAYPROBE_NVCC} -std=c++20 -Werror all-warnings
      -I${PROJECT_BINARY_DIR}/include/envs -I${PROJECT_BINARY_DIR}/include/instrumentation
      -c ${CMAKE_CURRENT_SOURCE_DIR}/envs/kitchen/step_kernel.cu -o step_kernel.o)
endif()
