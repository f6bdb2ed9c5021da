# NAME_bench.cpp joins the one Google Benchmark program; NAME_main.cpp becomes the program and target NAME_main.
file(GLOB benchmarks CONFIGURE_DEPENDS *_bench.cpp)
if(benchmarks)
  perdure_add_client(perdure_bench ${benchmarks})
  target_link_libraries(perdure_bench PRIVATE benchmark::benchmark_main)
endif()

file(GLOB programs CONFIGURE_DEPENDS *_main.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  perdure_add_client(${name} ${source})
endforeach()
