# A user's project, which .ci/install builds outside the checkout.
cmake_minimum_required(VERSION 3.21)
project(user CXX)

if(ROUTE STREQUAL package)
  find_package(perdure 0.1 REQUIRED COMPONENTS io)
  add_executable(reader reader.cpp)
  target_link_libraries(reader PRIVATE perdure::io)
elseif(ROUTE STREQUAL fetch)
  include(FetchContent)
  FetchContent_Declare(perdure GIT_REPOSITORY ${SOURCE} GIT_TAG main)
  FetchContent_MakeAvailable(perdure)
else()
  add_subdirectory(${SOURCE} perdure)
endif()

add_executable(user main.cpp)
target_link_libraries(user PRIVATE perdure::perdure)

get_target_property(options perdure::perdure INTERFACE_COMPILE_OPTIONS)
if(options OR CMAKE_BUILD_TYPE OR TARGET perdure_cli OR TARGET perdure_tests)
  message(FATAL_ERROR "perdure has put flags or programs of its own into its user's build")
endif()
