# libcasemill: its objects, which the tests link, and its shared and static forms.
set(patterns)
foreach(folder base simd partition model kernel io run api)
  list(APPEND patterns ${folder}/*.c ${folder}/*.cpp)
endforeach()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

add_library(casemill_objects OBJECT ${sources})
target_include_directories(casemill_objects PUBLIC include ${PROJECT_SOURCE_DIR})
target_compile_definitions(casemill_objects PRIVATE CASEMILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(casemill_objects PUBLIC casemill::dependencies)

set(public_header $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_library(casemill_shared SHARED)
target_link_libraries(casemill_shared PRIVATE $<BUILD_INTERFACE:casemill_objects>)
target_link_options(casemill_shared PRIVATE
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(casemill_shared PROPERTIES EXPORT_NAME casemill OUTPUT_NAME casemill
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(casemill_shared INTERFACE ${public_header})
add_library(casemill::casemill ALIAS casemill_shared)

# An archive has no hidden symbols, so the objects are joined into one, whose own names are then
# made local: they cannot clash with a user's.
set(joined ${PROJECT_BINARY_DIR}/casemill.o)
add_custom_command(OUTPUT ${joined}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,--force-group-allocation -o ${joined}
          $<TARGET_OBJECTS:casemill_objects>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=cm_* ${joined}
  DEPENDS casemill_objects $<TARGET_OBJECTS:casemill_objects>
  COMMENT "Joining the library's objects" COMMAND_EXPAND_LISTS VERBATIM)
add_library(casemill_static STATIC ${joined})
set_target_properties(casemill_static PROPERTIES EXPORT_NAME static OUTPUT_NAME casemill
                      LINKER_LANGUAGE C)
target_include_directories(casemill_static INTERFACE ${public_header})
target_link_libraries(casemill_static PRIVATE casemill::dependencies)
add_library(casemill::static ALIAS casemill_static)

# Instrumenting this file's 256 unrolled cases takes a compiler many minutes. The other
# instruction sets run the same programs on the same memory, and are checked.
if(CASEMILL_SANITIZE)
  set_source_files_properties(simd/avx512.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
