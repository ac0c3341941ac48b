# drawcost_check(TARGET [ALL] FILES file... [OPTIONS option...])
#
# Adds a target that checks each file in a build step of its own, and fails on an error-level finding. A step runs
# again only when its file, what that includes, drawcost.toml, the baseline or drawcost itself changes.
# OPTIONS go to `drawcost check`. DRAWCOST_EXECUTABLE names the program, and is searched for when it is not set.
function(drawcost_check target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "FILES;OPTIONS")
    if(NOT arg_FILES)
        message(FATAL_ERROR "drawcost_check(${target}) needs FILES")
    endif()
    find_program(DRAWCOST_EXECUTABLE drawcost REQUIRED)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.drawcost)
    file(MAKE_DIRECTORY ${folder})

    set(results "")
    list(REMOVE_DUPLICATES arg_FILES)
    foreach(file IN LISTS arg_FILES)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        string(SHA1 name "${file}")
        add_custom_command(
            OUTPUT ${folder}/${name}.json
            COMMAND ${DRAWCOST_EXECUTABLE} check ${arg_OPTIONS} --exit-zero --format json
                    --output ${folder}/${name}.json --depfile ${folder}/${name}.d -- ${file}
            DEPENDS ${file} ${DRAWCOST_EXECUTABLE}
            DEPFILE ${folder}/${name}.d
            WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
            COMMENT "Checking the cost of ${file}"
            VERBATIM)
        list(APPEND results ${folder}/${name}.json)
    endforeach()

    # The verdict reads the whole folder, since a list could outgrow a command line.
    file(GLOB stale ${folder}/*.json)
    list(REMOVE_ITEM stale ${results})
    file(REMOVE ${stale} ${folder}/passed)
    add_custom_command(
        OUTPUT ${folder}/passed
        COMMAND ${DRAWCOST_EXECUTABLE} merge ${folder}
        COMMAND ${CMAKE_COMMAND} -E touch ${folder}/passed
        DEPENDS ${results}
        COMMENT "Judging the costs of ${target}"
        VERBATIM)
    if(arg_ALL)
        add_custom_target(${target} ALL DEPENDS ${folder}/passed)
    else()
        add_custom_target(${target} DEPENDS ${folder}/passed)
    endif()
endfunction()
