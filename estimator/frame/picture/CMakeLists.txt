drawcost_layer(picture USES compose price)
