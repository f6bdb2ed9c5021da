# Each example checks its own outcome, so each is a test too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  perdure_add_client(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF)
  add_test(NAME examples/${name} COMMAND example_${name})
endforeach()
