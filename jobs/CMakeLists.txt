drawcost_layer(jobs USES project)
