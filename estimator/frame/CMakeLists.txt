drawcost_layer(frame USES shader)
