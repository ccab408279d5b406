# A user's project: it finds an installed casemill, or fetches it from CASEMILL_REPOSITORY.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(CASEMILL_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(casemill GIT_REPOSITORY ${CASEMILL_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(casemill)
else()
  find_package(casemill 0.1 REQUIRED COMPONENTS static)
endif()

add_executable(with_shared example.c)
target_link_libraries(with_shared PRIVATE casemill::casemill)
add_executable(with_static example.c)
target_link_libraries(with_static PRIVATE casemill::static)
