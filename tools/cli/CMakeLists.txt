drawcost_layer(cli EXCLUDE "/main\\.cpp$" USES report LINKS CLI11::CLI11)
drawcost_registry(cli FUNCTION cli::all_commands TYPE Command HEADER tools/cli/command.h SUFFIX _command FILES commands/*.cpp)
drawcost_embed(cli FUNCTION cli::built_in_hooks BASE ${PROJECT_SOURCE_DIR}/tools/hooks FILES ${PROJECT_SOURCE_DIR}/tools/hooks/pre-commit)
include(${PROJECT_SOURCE_DIR}/tools/cmake/library_versions.cmake)

add_executable(drawcost main.cpp)
target_link_libraries(drawcost PRIVATE drawcost_cli)
add_dependencies(drawcost drawcost-worker)
