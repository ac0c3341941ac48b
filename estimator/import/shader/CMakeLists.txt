drawcost_layer(import_shader USES asset)
