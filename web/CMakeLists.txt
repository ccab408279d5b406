# casemill-web: the workbench's server, with its page and the examples compiled in.
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(GVC REQUIRED IMPORTED_TARGET libgvc)
pkg_check_modules(LIBXML REQUIRED IMPORTED_TARGET libxml-2.0)

set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
file(GLOB_RECURSE examples CONFIGURE_DEPENDS
     ${root}/examples/*.ceg ${root}/examples/*.pict ${root}/examples/*.fsm)
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} "-DPAGE=${page}" "-DEXAMPLES=${examples}" -DOUTPUT=assets.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
  DEPENDS Embed.cmake ${page} ${examples}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c job/*.c server/*.c)
add_executable(casemill-web ${sources} assets.c)
target_include_directories(casemill-web PRIVATE ${root})
target_link_libraries(casemill-web PRIVATE casemill::static PkgConfig::MICROHTTPD PkgConfig::GVC
                                           PkgConfig::LIBXML)
# Sanitizers map far more memory than a worker is allowed.
if(CASEMILL_SANITIZE)
  target_compile_definitions(casemill-web PRIVATE SHADOW_MEMORY)
endif()
install(TARGETS casemill-web)
