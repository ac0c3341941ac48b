drawcost_layer(advice USES import mesh compose price)
