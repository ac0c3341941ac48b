find_package(absl REQUIRED)
find_package(SPIRV-Tools REQUIRED)

# SPIRV-Tools only names the opcodes that we cannot price.
drawcost_layer(lower USES ir LINKS absl::inlined_vector absl::flat_hash_map
               $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)

# GCC 12 takes the unused part of an InlinedVector for an uninitialised read.
target_compile_options(drawcost_lower PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
