find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)

drawcost_layer(base LINKS tomlplusplus::tomlplusplus TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})

# Relative paths, so that an installation can move.
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/drawcost)
file(RELATIVE_PATH from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/drawcost)
set_source_files_properties(process/worker.cpp PROPERTIES COMPILE_DEFINITIONS
    "DRAWCOST_WORKERS_FROM_PROGRAM=\"${from_program}\";DRAWCOST_WORKERS_FROM_LIBRARY=\"${from_library}\"")
