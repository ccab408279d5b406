# Language levels, warnings and sanitizers, for every target of this project.
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wformat=2 -Wvla -Wundef
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wwrite-strings>"
  $<IF:$<C_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>
  $<$<BOOL:${CASEMILL_WERROR}>:-Werror>
  # Fused multiply-adds round differently, and no suite may depend on the processor.
  -ffp-contract=off)

if(CASEMILL_SANITIZE)
  add_compile_options(-fsanitize=${CASEMILL_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer
                      # These two need the C++ runtime, which a C program does not link.
                      "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=vptr,function>")
  add_link_options(-fsanitize=${CASEMILL_SANITIZE})
endif()
if(CASEMILL_SANITIZE MATCHES address)
  add_compile_definitions(CASEMILL_CHECK_MEMORY)
endif()
