add_subdirectory(platform)
add_subdirectory(asset)
add_subdirectory(ir)
add_subdirectory(import)
add_subdirectory(lower)
add_subdirectory(shader)
add_subdirectory(mesh)
add_subdirectory(frame)
add_subdirectory(advice)

# The library's front door: the files of this folder chain the stages.
drawcost_layer(estimator FLAT USES import lower shader mesh picture advice)
