drawcost_layer(ir USES asset)
