find_package(absl REQUIRED)
find_library(DRAWCOST_ZSTD zstd REQUIRED)
drawcost_layer(import_engine USES asset LINKS ${DRAWCOST_ZSTD} absl::strings)
