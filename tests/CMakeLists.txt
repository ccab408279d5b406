# Each *_test.c is a cmocka program, and each *_test.sh a script that is given the built program.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA casemill_objects)
target_compile_definitions(test_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE programs CONFIGURE_DEPENDS *_test.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support casemill_objects)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
  # Those that set a number of threads are the ones for ThreadSanitizer.
  file(STRINGS ${source} threaded REGEX "threads=|pthread_create|parallel_for")
  if(threaded)
    set_tests_properties(${name} PROPERTIES LABELS threads)
  endif()
endforeach()

target_link_options(failure_test PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=write)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS *_test.sh)
list(FILTER scripts EXCLUDE REGEX /node_modules/)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:casemill>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
