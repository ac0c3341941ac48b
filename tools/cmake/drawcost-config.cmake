# find_package(drawcost) gives the library drawcost::drawcost, the command drawcost::program, and drawcost_check().
include(${CMAKE_CURRENT_LIST_DIR}/drawcost-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/drawcost.cmake)
if(NOT DRAWCOST_EXECUTABLE)
    get_target_property(DRAWCOST_EXECUTABLE drawcost::program LOCATION)
endif()
