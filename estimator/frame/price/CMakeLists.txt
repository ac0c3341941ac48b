drawcost_layer(price USES count shader)
