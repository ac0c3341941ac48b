drawcost_layer(mesh USES asset)
