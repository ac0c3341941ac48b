find_library(XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)

drawcost_layer(rules USES estimator LINKS ${XXHASH_LIBRARY})
drawcost_registry(rules FUNCTION all_rules TYPE Rule HEADER rules/rule.h SUFFIX _rule
                  FILES shader/*.cpp mesh/*.cpp texture/*.cpp material/*.cpp pass/*.cpp frame/*.cpp gate/*.cpp)

file(GLOB presets CONFIGURE_DEPENDS config/presets/*.toml)
drawcost_embed(rules FUNCTION built_in_presets BASE ${CMAKE_CURRENT_SOURCE_DIR}/config/presets FILES ${presets})

set(patterns "")
foreach(folder models estimator rules)
    foreach(extension cpp h toml glsl vert frag comp)
        list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.${extension})
    endforeach()
endforeach()
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS ${patterns})
list(JOIN model_sources "\n" listing)
set(list_file ${CMAKE_CURRENT_BINARY_DIR}/model_sources.txt)
set(digest_file ${CMAKE_CURRENT_BINARY_DIR}/model_digest.cpp)
set(script ${PROJECT_SOURCE_DIR}/tools/cmake/model_digest.cmake)
file(GENERATE OUTPUT ${list_file} CONTENT "${listing}\n")
add_custom_command(
    OUTPUT ${digest_file}
    COMMAND ${CMAKE_COMMAND} -DLIST=${list_file} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${digest_file} -P ${script}
    DEPENDS ${model_sources} ${list_file} ${script}
    COMMENT "Making the model's digest"
    VERBATIM)
target_sources(drawcost_rules PRIVATE ${digest_file})
