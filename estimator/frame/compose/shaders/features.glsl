// What a material and its mesh use. Feature in built_in_shaders.h lists the same ids.
layout(constant_id = 0) const bool BASE_COLOR_MAP = false;
layout(constant_id = 1) const bool METALLIC_ROUGHNESS_MAP = false;
layout(constant_id = 2) const bool NORMAL_MAP = false;
layout(constant_id = 3) const bool OCCLUSION_MAP = false;
layout(constant_id = 4) const bool EMISSIVE_MAP = false;
layout(constant_id = 5) const bool ALPHA_TEST = false;
layout(constant_id = 6) const bool VERTEX_COLOR = false;
layout(constant_id = 7) const bool SECOND_UV = false;
layout(constant_id = 8) const bool UV_TRANSFORM = false;
layout(constant_id = 9) const bool SHADOWS = false;
layout(constant_id = 10) const int LIGHTS = 0;
layout(constant_id = 11) const bool SKINNED = false;
layout(constant_id = 12) const int MORPH_TARGETS = 0;
layout(constant_id = 13) const bool INSTANCED = false;
