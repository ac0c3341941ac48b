find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(report)
add_subdirectory(cli)
if(DRAWCOST_TESTS)
    add_subdirectory(llvmpipe)
endif()
