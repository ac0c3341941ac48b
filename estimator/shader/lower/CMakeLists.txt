find_package(absl REQUIRED)
find_file(SPIRV_HEADER spirv/unified1/spirv.hpp11 REQUIRED)

drawcost_layer(lower USES ir LINKS absl::inlined_vector absl::flat_hash_map)

# The header's own lines name the opcodes that we cannot price.
file(STRINGS ${SPIRV_HEADER} opcodes REGEX "^ +Op[A-Z][A-Za-z0-9_]* = [0-9]+,$")
list(TRANSFORM opcodes REPLACE "^ +(.*) = (.*),$" "\" \\2=\\1\"")
list(JOIN opcodes "\n" opcodes)
file(CONFIGURE OUTPUT opcode_names.inc CONTENT "${opcodes}\n")
target_include_directories(drawcost_lower PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# GCC 12 takes the unused part of an InlinedVector for an uninitialised read.
target_compile_options(drawcost_lower PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
