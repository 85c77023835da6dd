# Each source here is one program, built on request: `cmake --build build/run -t bench_<name>`.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE playprobe playprobe_options)
endforeach()
