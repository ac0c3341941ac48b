drawcost_layer(rules USES estimator)

file(GLOB presets CONFIGURE_DEPENDS presets/*.toml)
drawcost_embed(rules FUNCTION built_in_presets BASE ${CMAKE_CURRENT_SOURCE_DIR}/presets FILES ${presets})
