find_package(hwy REQUIRED)
drawcost_layer(frame USES shader)

# Only Highway's headers are used; raster/vector_set.h says why. raster/lanes-inl.h needs vectors of a known size.
target_include_directories(drawcost_frame SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
set(unused_sets "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
if(DRAWCOST_SANITIZE)
    string(APPEND unused_sets "|HWY_SSE4|HWY_AVX3")
endif()
file(GLOB raster_sources CONFIGURE_DEPENDS raster/*.cpp)
set_property(SOURCE ${raster_sources} PROPERTY COMPILE_DEFINITIONS HWY_IS_DEBUG_BUILD=0 "HWY_DISABLED_TARGETS=(${unused_sets})")

# Counts must not depend on whether the processor fuses a multiply and an add.
target_compile_options(drawcost_frame PRIVATE -ffp-contract=off)

# The built-in shaders are compiled here, because glslang takes 60 ms to start.
find_program(DRAWCOST_GLSLANG glslangValidator REQUIRED)
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shaders shaders/*.vert shaders/*.frag)
file(GLOB shader_includes CONFIGURE_DEPENDS shaders/*.glsl)
set(modules "")
foreach(shader IN LISTS shaders)
    set(module ${CMAKE_CURRENT_BINARY_DIR}/${shader})
    add_custom_command(
        OUTPUT ${module}
        COMMAND ${DRAWCOST_GLSLANG} --quiet -V ${shader} -o ${module}
        DEPENDS shaders/${shader} ${shader_includes}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/shaders
        COMMENT "Compiling ${shader}"
        VERBATIM)
    list(APPEND modules ${module})
endforeach()
drawcost_embed(frame FUNCTION built_in_spirv BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${modules})
