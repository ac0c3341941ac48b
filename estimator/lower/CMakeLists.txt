drawcost_layer(lower USES ir)
