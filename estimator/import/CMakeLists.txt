# Only the worker may link these. In a layer's archive, a template that they instantiate could draw them into any program.
set(worker_only "_service\\.cpp$|/(model/assimp|model/fbx|image/decoders)/[^/]*$")

add_subdirectory(engine)
add_subdirectory(shader)
add_subdirectory(image)
add_subdirectory(model)
add_subdirectory(frame_file)
add_subdirectory(level)

drawcost_layer(import FLAT USES import_shader import_image import_model import_frame import_level)

find_package(assimp REQUIRED)
find_package(draco REQUIRED)
# Debian's Imath tells at length of a Python module that is not installed, and not needed.
set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
find_package(OpenEXR REQUIRED)
unset(CMAKE_MESSAGE_LOG_LEVEL)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_library(DRAWCOST_ASTCENC astcenc REQUIRED)
# Debian's glslang links these by name without finding them itself.
find_package(SPIRV-Tools QUIET)
find_package(SPIRV-Tools-opt QUIET)
find_package(SPIRV-Tools-link QUIET)
find_package(glslang REQUIRED)

file(GLOB_RECURSE services CONFIGURE_DEPENDS *.cpp)
list(FILTER services INCLUDE REGEX "${worker_only}")
add_library(drawcost_services STATIC ${services})
# Draco exports a copy of stb, so ours must come before it.
target_link_libraries(drawcost_services PUBLIC drawcost_import_shader drawcost_import_model drawcost_import_image
                      ${DRAWCOST_STB} ${DRAWCOST_WEBP} OpenEXR::OpenEXR TIFF::TIFF assimp::assimp draco::draco
                      ZLIB::ZLIB ${DRAWCOST_ASTCENC} ${DRAWCOST_ZSTD}
                      glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
drawcost_registry(services FUNCTION importers::import_services TYPE WorkerService HEADER estimator/import/services.h
                  FILES */*_service.cpp)

if(NOT DRAWCOST_ASTCENC MATCHES "\\.a$")
    # The shared library's functions have C linkage, and the archive's do not.
    set_source_files_properties(image/decoders/astc.cpp PROPERTIES COMPILE_DEFINITIONS ASTCENC_DYNAMIC_LIBRARY)
endif()
if(DRAWCOST_SANITIZE)
    # glslang is built without the type information that this check reads.
    set_source_files_properties(shader/glslang_service.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
