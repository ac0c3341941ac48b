drawcost_layer(report USES rules LINKS nlohmann_json::nlohmann_json)
