# Writes the files PAGE and EXAMPLES into the C file OUTPUT, as the tables of server/assets.h.
set(code "#include \"web/server/assets.h\"\n")

function(add_table name files folder)
  string(APPEND code "\nconst asset ${name}[] = {\n")
  foreach(path ${files})
    file(RELATIVE_PATH relative ${folder} ${path})
    file(SIZE ${path} size)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND code "{\"${relative}\", (const unsigned char[]){${bytes}0}, ${size}},\n")
  endforeach()
  set(code "${code}{0}};\n" PARENT_SCOPE)
endfunction()

add_table(page_files "${PAGE}" ${CMAKE_CURRENT_LIST_DIR}/page)
add_table(example_files "${EXAMPLES}" ${CMAKE_CURRENT_LIST_DIR}/../examples)
file(WRITE ${OUTPUT} "${code}")
