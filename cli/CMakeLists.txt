# What casemill-mpi shares with casemill.
add_library(casemill_command_line STATIC arguments.c terminal.c)
target_include_directories(casemill_command_line PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(casemill_command_line PUBLIC casemill::static PRIVATE casemill::dependencies)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(arguments|terminal)\\.c$")
add_executable(casemill ${sources})
target_link_libraries(casemill PRIVATE casemill_command_line)

# For a quick start, the C++ runtime is linked in.
target_link_options(casemill PRIVATE LINKER:--as-needed -static-libstdc++ -static-libgcc)
set_target_properties(casemill PROPERTIES LINKER_LANGUAGE CXX)
