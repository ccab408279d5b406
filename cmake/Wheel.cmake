# What a Python wheel holds besides python/casemill. scikit-build-core reads pyproject.toml, and
# sets SKBUILD.
set_property(TARGET casemill_shared PROPERTY VERSION) # a wheel cannot hold links
set_property(TARGET casemill_shared PROPERTY SOVERSION)
install(TARGETS casemill_shared DESTINATION casemill)
install(TARGETS casemill DESTINATION ${SKBUILD_SCRIPTS_DIR})
