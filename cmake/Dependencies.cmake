# The libraries that libcasemill stands on, as the target casemill_dependencies.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CASEMILL_DEPS REQUIRED IMPORTED_TARGET
                  gmp hwloc jansson libcgraph libutf8proc libxml-2.0 xlsxwriter)
find_library(CASEMILL_CADICAL cadical REQUIRED)
find_library(CASEMILL_CSV csv REQUIRED)

add_library(casemill_dependencies INTERFACE)
target_link_libraries(casemill_dependencies INTERFACE
  OpenMP::OpenMP_C Threads::Threads PkgConfig::CASEMILL_DEPS ${CASEMILL_CADICAL} ${CASEMILL_CSV} m)
