cmake_minimum_required(VERSION 3.21)
project(perdure VERSION 0.1.0 DESCRIPTION "Tells whether two sets of data have the same shape" LANGUAGES CXX)

option(PERDURE_BUILD_CLI "Build the perdure program" ${PROJECT_IS_TOP_LEVEL})
option(PERDURE_BUILD_TESTS "Build the tests and the examples" OFF)
option(PERDURE_BUILD_BENCHMARKS "Build the benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)

add_library(perdure_embedded INTERFACE)
add_library(perdure::embedded ALIAS perdure_embedded)
target_include_directories(perdure_embedded INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(perdure_embedded INTERFACE cxx_std_11)

add_library(perdure INTERFACE)
add_library(perdure::perdure ALIAS perdure)
target_link_libraries(perdure INTERFACE perdure::embedded Eigen3::Eigen Threads::Threads)
target_compile_features(perdure INTERFACE cxx_std_20)
