find_package(PNG REQUIRED)
drawcost_layer(report USES rules LINKS nlohmann_json::nlohmann_json PNG::PNG ${DRAWCOST_MODP})
file(GLOB page_files CONFIGURE_DEPENDS page/*)
drawcost_embed(report FUNCTION page_files BASE ${CMAKE_CURRENT_SOURCE_DIR}/page FILES ${page_files})
