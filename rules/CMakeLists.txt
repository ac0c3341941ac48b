drawcost_layer(rules USES estimator)
drawcost_registry(rules FUNCTION all_rules TYPE Rule HEADER rules/rule.h SUFFIX _rule
                  FILES shader/*.cpp mesh/*.cpp texture/*.cpp material/*.cpp pass/*.cpp frame/*.cpp)

file(GLOB presets CONFIGURE_DEPENDS config/presets/*.toml)
drawcost_embed(rules FUNCTION built_in_presets BASE ${CMAKE_CURRENT_SOURCE_DIR}/config/presets FILES ${presets})
