# casemill::casemill is the shared library. casemill::static is there with COMPONENTS static, and
# needs the development packages of the libraries that it stands on.
include(${CMAKE_CURRENT_LIST_DIR}/shared.cmake)
if("static" IN_LIST casemill_FIND_COMPONENTS AND NOT TARGET casemill::static)
  include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/static.cmake)
endif()
