# The settings of the project's own programs. None of them reaches a consumer of the library.

function(perdure_add_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE perdure::io)
  # Most of the time to compile a file goes to library code that its neighbours need too, so a unity build is one unit.
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF UNITY_BUILD_BATCH_SIZE 0)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
                                             $<$<BOOL:${PERDURE_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# A test, example or benchmark. It can read examples/data, and is optimised as a user's program would be.
function(perdure_add_client target)
  perdure_add_program(${target} ${ARGN})
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O2>)
  target_compile_definitions(${target} PRIVATE PERDURE_DATA_DIR="${PROJECT_SOURCE_DIR}/examples/data")
endfunction()
