drawcost_layer(asset USES platform)

# At -O2, GCC leaves the loop over texels scalar.
set_source_files_properties(texture_info.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
