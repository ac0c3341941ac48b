# Counts must not depend on whether the processor fuses a multiply and an add.
add_compile_options(-ffp-contract=off)

add_subdirectory(draw_list)
add_subdirectory(compose)
add_subdirectory(count)
add_subdirectory(price)
add_subdirectory(picture)
