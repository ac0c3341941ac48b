// Stands in for the shader that Godot writes for a StandardMaterial3D. Each macro is a feature that is switched on,
// and each uniform has the name of its property. As in Godot, three textures are read even when none is set.
uniform vec4 albedo_color : source_color = vec4(1.0);
uniform float metallic = 0.0;
uniform float metallic_specular = 0.5;
uniform float roughness = 1.0;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset = vec3(0.0);
uniform vec3 emission : source_color = vec3(0.0);
uniform float emission_energy_multiplier = 1.0;
uniform float normal_scale = 1.0;
uniform float alpha_scissor_threshold = 0.5;
uniform float grow_amount = 0.0;
uniform float heightmap_scale = 5.0;
uniform int heightmap_min_layers = 8;
uniform int heightmap_max_layers = 32;
uniform float rim = 1.0;
uniform float clearcoat = 1.0;
uniform float clearcoat_roughness = 0.5;
uniform float anisotropy = 0.0;
uniform vec3 backlight : source_color = vec3(0.0);
uniform float refraction_scale = 0.05;
uniform float proximity_fade_distance = 1.0;
uniform float distance_fade_min_distance = 0.0;
uniform float distance_fade_max_distance = 10.0;
uniform sampler2D albedo_texture : source_color;
uniform sampler2D metallic_texture;
uniform sampler2D roughness_texture;
uniform sampler2D orm_texture;
uniform sampler2D normal_texture : hint_normal;
uniform sampler2D emission_texture : source_color, hint_default_black;
uniform sampler2D ao_texture;
uniform sampler2D heightmap_texture : hint_default_black;
uniform sampler2D rim_texture;
uniform sampler2D clearcoat_texture;
uniform sampler2D anisotropy_flowmap;
uniform sampler2D backlight_texture : hint_default_black;
uniform sampler2D detail_albedo : source_color;
uniform sampler2D detail_normal : hint_normal;
uniform sampler2D detail_mask;
#ifdef REFRACTION
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
#endif
#if defined(REFRACTION) || defined(PROXIMITY_FADE)
uniform sampler2D depth : hint_depth_texture;
#endif

#ifdef TRIPLANAR
varying vec3 place;
varying vec3 shares;
#define READ(image) (texture(image, place.xy) * shares.z + texture(image, place.xz) * shares.y + texture(image, place.zy) * shares.x)
#else
#define READ(image) texture(image, uv)
#endif

void vertex() {
    UV = UV * uv1_scale.xy + uv1_offset.xy;
#ifdef TRIPLANAR
    place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz * uv1_scale + uv1_offset;
    shares = pow(abs(MODEL_NORMAL_MATRIX * NORMAL), vec3(1.5));
    shares /= dot(shares, vec3(1.0));
#endif
#ifdef BILLBOARD
    MODELVIEW_MATRIX = mat4(vec4(length(MODEL_MATRIX[0].xyz), 0.0, 0.0, 0.0), vec4(0.0, length(MODEL_MATRIX[1].xyz), 0.0, 0.0),
                            vec4(0.0, 0.0, length(MODEL_MATRIX[2].xyz), 0.0), MODELVIEW_MATRIX[3]);
    MODELVIEW_NORMAL_MATRIX = mat3(1.0);
#endif
#ifdef GROW
    VERTEX += NORMAL * grow_amount;
#endif
}

void fragment() {
    vec2 uv = UV;
#ifdef HEIGHTMAP
    vec3 eye = normalize(VIEW * mat3(TANGENT, -BINORMAL, NORMAL));
#ifdef DEEP_PARALLAX
    float layers = mix(float(heightmap_max_layers), float(heightmap_min_layers), abs(eye.z));
    float sunk = 1.0 - texture(heightmap_texture, uv).r;
    for (int layer = 0; layer < heightmap_max_layers && float(layer) / layers < sunk; ++layer) {
        uv -= eye.xy * heightmap_scale * 0.01 / layers;
        sunk = 1.0 - texture(heightmap_texture, uv).r;
    }
#endif
    uv -= eye.xy * heightmap_scale * 0.01 * (1.0 - texture(heightmap_texture, uv).r);
#endif
    vec4 color = albedo_color * READ(albedo_texture);
#ifdef VERTEX_COLOR
    color *= COLOR;
#endif
    ALBEDO = color.rgb;
    SPECULAR = metallic_specular;
#ifdef ORM
    vec3 finish = READ(orm_texture).rgb;
    AO = finish.r;
    ROUGHNESS = finish.g;
    METALLIC = finish.b;
#else
    METALLIC = metallic * dot(READ(metallic_texture), vec4(0.25));
    ROUGHNESS = roughness * dot(READ(roughness_texture), vec4(0.25));
#ifdef AO_MAP
    AO = READ(ao_texture).r;
#endif
#endif
#ifdef NORMAL_MAPPED
    NORMAL_MAP = READ(normal_texture).rgb;
    NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef EMISSIVE
    EMISSION = (emission + READ(emission_texture).rgb) * emission_energy_multiplier;
#endif
#ifdef RIM_LIGHT
    RIM = rim * READ(rim_texture).r;
#endif
#ifdef COATED
    vec2 coat = READ(clearcoat_texture).rg;
    CLEARCOAT = clearcoat * coat.r;
    CLEARCOAT_ROUGHNESS = clearcoat_roughness * coat.g;
#endif
#ifdef ANISOTROPIC
    ANISOTROPY = anisotropy * READ(anisotropy_flowmap).a;
#endif
#ifdef BACKLIT
    BACKLIGHT = backlight + READ(backlight_texture).rgb;
#endif
#ifdef DETAIL
    float detail = READ(detail_mask).r;
    ALBEDO = mix(ALBEDO, ALBEDO * READ(detail_albedo).rgb, detail);
#ifdef NORMAL_MAPPED
    NORMAL_MAP = mix(NORMAL_MAP, READ(detail_normal).rgb, detail);
#endif
#endif
#if defined(REFRACTION) || defined(PROXIMITY_FADE)
    vec4 behind = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, textureLod(depth, SCREEN_UV, 0.0).r, 1.0);
    float gap = VERTEX.z - behind.z / behind.w;
#endif
#ifdef PROXIMITY_FADE
    color.a *= smoothstep(0.0, proximity_fade_distance, gap);
#endif
#ifdef DISTANCE_FADE
    color.a *= smoothstep(distance_fade_min_distance, distance_fade_max_distance, length(VERTEX));
#endif
#ifdef REFRACTION
    vec2 bent = SCREEN_UV - NORMAL.xy * refraction_scale * step(0.0, gap);
    EMISSION += textureLod(screen, bent, ROUGHNESS * 8.0).rgb * (1.0 - color.a);
#endif
#if TRANSPARENCY > 0
    ALPHA = color.a;
#endif
#if TRANSPARENCY == 2
    ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#elif TRANSPARENCY == 3
    ALPHA_HASH_SCALE = 1.0;
#endif
}
