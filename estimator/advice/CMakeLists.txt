drawcost_layer(advice USES import mesh frame)
