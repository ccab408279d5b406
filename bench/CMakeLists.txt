find_package(benchmark REQUIRED)
add_executable(casemill-bench benchmark.cpp jobs.c kernels.c main.c models.c)
target_link_libraries(casemill-bench PRIVATE casemill_objects benchmark::benchmark)
