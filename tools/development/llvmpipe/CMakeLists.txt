# compare_llvmpipe holds the rasteriser to Mesa's, for counts and for speed.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(compare_llvmpipe compare.cpp gl_frame.cpp)
target_link_libraries(compare_llvmpipe PRIVATE drawcost_estimator OpenGL::OpenGL OpenGL::EGL)
add_dependencies(compare_llvmpipe drawcost-worker)
