# What casemill-mpi shares with casemill.
add_library(casemill_command_line STATIC arguments.c terminal.c)
target_include_directories(casemill_command_line PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(casemill_command_line PUBLIC casemill::static)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(arguments|terminal)\\.c$")
add_executable(casemill ${sources})
target_link_libraries(casemill PRIVATE casemill_command_line)

# For a quick start, two libraries are loaded on demand, and the C++ runtime is linked in.
function(load_on_demand macro name)
  find_library(CASEMILL_${macro} ${name} HINTS ${CASEMILL_DEPS_LIBRARY_DIRS} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${CASEMILL_${macro}} OUTPUT_VARIABLE headers)
  string(REGEX MATCH "SONAME +([^\n]+)" found "${headers}")
  set_property(SOURCE on_demand.c APPEND PROPERTY COMPILE_DEFINITIONS ${macro}="${CMAKE_MATCH_1}")
endfunction()
load_on_demand(XML_SONAME xml2)
load_on_demand(XLSX_SONAME xlsxwriter)
target_include_directories(casemill SYSTEM PRIVATE ${CASEMILL_DEPS_INCLUDE_DIRS})
target_link_libraries(casemill PRIVATE ${CMAKE_DL_LIBS})
target_link_options(casemill PRIVATE LINKER:--as-needed -static-libstdc++ -static-libgcc)
set_target_properties(casemill PROPERTIES LINKER_LANGUAGE CXX)
