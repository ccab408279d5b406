# The libraries that libcasemill stands on. The installed CMake package reads this file too, for
# users of the static library.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
set(CASEMILL_MODULES gmp hwloc isl jansson libcgraph libutf8proc libxml-2.0 libzip xlsxwriter)
pkg_check_modules(CASEMILL_DEPS REQUIRED QUIET ${CASEMILL_MODULES})
find_library(CASEMILL_CADICAL cadical REQUIRED)
find_library(CASEMILL_CSV csv REQUIRED)

add_library(casemill::dependencies INTERFACE IMPORTED GLOBAL)
target_link_libraries(casemill::dependencies INTERFACE
  OpenMP::OpenMP_C Threads::Threads Iconv::Iconv
  ${CASEMILL_CADICAL} ${CASEMILL_CSV} $<$<NOT:$<LINK_LANGUAGE:CXX>>:stdc++> m)
# A target for each: in one for all, a library may be taken from another's folder, and so be of
# another version than its headers.
foreach(module ${CASEMILL_MODULES})
  pkg_check_modules(CASEMILL_${module} REQUIRED QUIET IMPORTED_TARGET ${module})
  target_link_libraries(casemill::dependencies INTERFACE PkgConfig::CASEMILL_${module})
endforeach()
