# What `cmake --install` gives, and the .deb packages that CPack makes of it.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/casemill)
install(TARGETS casemill)
install(FILES include/casemill.h TYPE INCLUDE)
foreach(form shared static)
  install(TARGETS casemill_${form} EXPORT ${form})
  install(EXPORT ${form} NAMESPACE casemill:: DESTINATION ${package_folder})
endforeach()
write_basic_package_version_file(casemillConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/casemillConfig.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/casemillConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
list(TRANSFORM CASEMILL_DEPS_LIBRARIES PREPEND -l OUTPUT_VARIABLE private_libraries)
list(JOIN private_libraries " " private_libraries)
configure_file(cmake/casemill.pc.in casemill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/casemill.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The program writes these from its own tables, so they never fall behind.
set(reference ${PROJECT_BINARY_DIR}/reference)
file(MAKE_DIRECTORY ${reference})
add_custom_command(OUTPUT ${reference}/casemill.1 ${reference}/casemill ${reference}/_casemill
  COMMAND casemill help man > ${reference}/casemill.1
  COMMAND casemill help bash > ${reference}/casemill
  COMMAND casemill help zsh > ${reference}/_casemill
  DEPENDS casemill)
add_custom_target(casemill_reference ALL DEPENDS ${reference}/casemill.1)
install(FILES ${reference}/casemill.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${reference}/casemill DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${reference}/_casemill DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

# casemill-mpi is a package of its own, so that the main one does not bring in Open MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The casemill authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME casemill)
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/triggers)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS openmpi-bin)
include(CPack)
