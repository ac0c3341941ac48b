drawcost_layer(rules USES estimator)
