find_package(absl REQUIRED)

drawcost_layer(shader USES ir LINKS absl::inlined_vector absl::flat_hash_map absl::flat_hash_set)

# GCC 12 takes the unused part of an InlinedVector for an uninitialised read.
target_compile_options(drawcost_shader PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
