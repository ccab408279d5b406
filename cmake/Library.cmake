# The library's objects, which the programs, the tests and both forms of libcasemill link.
set(patterns)
foreach(folder base simd partition model kernel io run api)
  list(APPEND patterns ${folder}/*.c ${folder}/*.cpp)
endforeach()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

add_library(casemill_objects OBJECT ${sources})
target_include_directories(casemill_objects PUBLIC include ${PROJECT_SOURCE_DIR})
target_compile_definitions(casemill_objects PRIVATE CASEMILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(casemill_objects PUBLIC casemill_dependencies)
