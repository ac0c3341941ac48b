find_package(hwy REQUIRED)
drawcost_layer(count USES draw_list)

# Only Highway's headers are used; raster/vector_set.h says why. raster/lanes-inl.h needs vectors of a known size.
target_include_directories(drawcost_count SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
set(unused_sets "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
if(DRAWCOST_SANITIZE)
    string(APPEND unused_sets "|HWY_SSE4|HWY_AVX3")
endif()
file(GLOB raster_sources CONFIGURE_DEPENDS raster/*.cpp)
set_property(SOURCE ${raster_sources} PROPERTY COMPILE_DEFINITIONS HWY_IS_DEBUG_BUILD=0 "HWY_DISABLED_TARGETS=(${unused_sets})")
