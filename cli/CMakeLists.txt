file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(casemill ${sources})
target_link_libraries(casemill PRIVATE casemill_objects)
