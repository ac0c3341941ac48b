find_package(absl REQUIRED)

drawcost_layer(ir USES asset LINKS absl::inlined_vector)
