drawcost_layer(shader USES ir)
