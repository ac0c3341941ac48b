drawcost_layer(import_image USES asset)
