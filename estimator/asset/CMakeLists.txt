drawcost_layer(asset USES platform)
