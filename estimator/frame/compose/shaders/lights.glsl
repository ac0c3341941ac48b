// One sun, LIGHTS point or spot lights and a sky colour, with the GGX terms that mobile engines use.

struct Light {
    highp vec4 position;  // w: 1 / range^2
    vec4 direction;       // Scaled for the cone; w: its offset
    vec3 color;
};

layout(set = 2, binding = 0) uniform Lighting {
    highp vec3 eye;
    vec3 sun_direction;
    vec3 sun_color;
    vec3 sky_color;
    vec3 ground_color;
    Light lights[64];
} lighting;
layout(set = 2, binding = 1) uniform mediump sampler2DShadow shadow_map;

vec3 reflected(vec3 diffuse, vec3 specular, float alpha, vec3 normal, vec3 to_eye, vec3 to_light) {
    vec3 halfway = normalize(to_eye + to_light);
    float n_l = clamp(dot(normal, to_light), 0.0, 1.0);
    float n_v = clamp(dot(normal, to_eye), 0.001, 1.0);
    float n_h = clamp(dot(normal, halfway), 0.0, 1.0);
    float spread = alpha / (1.0 + n_h * n_h * (alpha * alpha - 1.0));
    float visibility = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
    float grazing = 1.0 - clamp(dot(to_light, halfway), 0.0, 1.0);
    float squared = grazing * grazing;
    vec3 fresnel = mix(specular, vec3(1.0), squared * squared * grazing);
    return (diffuse + fresnel * (spread * spread * visibility)) * n_l;
}

vec3 lit(vec3 color, vec3 finish, vec3 normal, highp vec3 position, highp vec3 shadow) {
    vec3 diffuse = color * (1.0 - finish.x);
    vec3 specular = mix(vec3(0.04), color, finish.x);
    float alpha = max(finish.y * finish.y, 0.008);
    vec3 to_eye = normalize(lighting.eye - position);

    vec3 sun = lighting.sun_color;
    if (SHADOWS) sun *= texture(shadow_map, shadow);
    vec3 sum = sun * reflected(diffuse, specular, alpha, normal, to_eye, lighting.sun_direction);
    for (int i = 0; i < LIGHTS; ++i) {
        highp vec3 offset = lighting.lights[i].position.xyz - position;
        highp float squared = dot(offset, offset);
        vec3 to_light = offset * inversesqrt(squared);
        float fade = clamp(1.0 - squared * lighting.lights[i].position.w, 0.0, 1.0);
        float cone = clamp(dot(lighting.lights[i].direction, vec4(to_light, 1.0)), 0.0, 1.0);
        float strength = fade * cone * cone / squared;
        sum += lighting.lights[i].color * strength * reflected(diffuse, specular, alpha, normal, to_eye, to_light);
    }
    vec3 ambient = mix(lighting.ground_color, lighting.sky_color, normal.y * 0.5 + 0.5);
    return sum + ambient * (diffuse + specular) * finish.z;
}
