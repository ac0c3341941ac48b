# With the CUDA toolkit installed, its occupancy calculator is a reference. It needs no GPU.
find_path(DRAWCOST_CUDA_HEADERS cuda_occupancy.h HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(DRAWCOST_CUDA_HEADERS)
    target_include_directories(test_occupancy SYSTEM PRIVATE ${DRAWCOST_CUDA_HEADERS})
endif()
