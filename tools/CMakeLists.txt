find_package(CLI11 REQUIRED)

add_subdirectory(worker)
add_subdirectory(report)
add_subdirectory(cli)
add_subdirectory(development)
