# find_package(perdure)                      gives perdure::perdure and perdure::embedded
# find_package(perdure COMPONENTS io)        adds perdure::io
# find_package(perdure COMPONENTS embedded)  gives perdure::embedded alone, and looks for nothing else
include(CMakeFindDependencyMacro)

include(${CMAKE_CURRENT_LIST_DIR}/embedded-target.cmake)

if(NOT perdure_FIND_COMPONENTS STREQUAL "embedded")
  find_dependency(Threads)
  if(NOT TARGET Eigen3::Eigen)
    find_dependency(Eigen3 CONFIG)
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/perdure-target.cmake)
endif()

if("io" IN_LIST perdure_FIND_COMPONENTS)
  find_dependency(FastFloat CONFIG)
  find_dependency(utf8cpp CONFIG)
  include(${CMAKE_CURRENT_LIST_DIR}/io-target.cmake OPTIONAL)
endif()

foreach(perdure_component IN LISTS perdure_FIND_COMPONENTS)
  if(perdure_FIND_REQUIRED_${perdure_component} AND NOT TARGET perdure::${perdure_component})
    set(perdure_FOUND FALSE)
    set(perdure_NOT_FOUND_MESSAGE "this installation of perdure has no component ${perdure_component}")
  endif()
endforeach()
