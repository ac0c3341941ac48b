drawcost_layer(compose USES draw_list)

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
drawcost_embed(compose FUNCTION frame_model::built_in_spirv BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${modules})
