find_package(TBB REQUIRED)

drawcost_layer(platform USES models LINKS TBB::tbb Threads::Threads)
