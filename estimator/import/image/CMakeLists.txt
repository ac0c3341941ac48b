# Each shared library adds to the start-up of every command, so take the archives where Debian has them.
find_library(DRAWCOST_STB NAMES libstb.a stb REQUIRED)
find_library(DRAWCOST_WEBP NAMES libwebp.a webp REQUIRED)

drawcost_layer(import_image EXCLUDE "${worker_only}" USES texels import_engine
               LINKS ${DRAWCOST_WEBP})
drawcost_registry(import_image FUNCTION importers::image_formats TYPE ImageFormat HEADER estimator/import/image/image_format.h
                  SUFFIX _format FILES formats/*.cpp)
