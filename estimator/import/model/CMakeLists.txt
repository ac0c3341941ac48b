drawcost_layer(import_model USES asset import_image)
