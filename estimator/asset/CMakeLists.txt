drawcost_layer(asset USES models)

# At -O2, GCC leaves the loop over texels scalar.
set_source_files_properties(image/texture_info.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
