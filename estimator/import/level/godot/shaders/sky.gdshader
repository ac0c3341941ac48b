// Stands in for Godot's three sky materials, and for the fog that it draws over a plain background.
shader_type sky;
uniform vec3 sky_top_color : source_color = vec3(0.385, 0.454, 0.55);
uniform vec3 sky_horizon_color : source_color = vec3(0.646, 0.656, 0.671);
uniform vec3 ground_bottom_color : source_color = vec3(0.2, 0.169, 0.133);
uniform vec3 ground_horizon_color : source_color = vec3(0.646, 0.656, 0.671);
uniform float sky_curve = 0.15;
uniform float ground_curve = 0.02;
uniform float turbidity = 10.0;
uniform sampler2D panorama : source_color, hint_default_black, filter_linear;
uniform sampler2D sky_cover : source_color, hint_default_black, filter_linear;

void sky() {
#ifdef PanoramaSkyMaterial
    COLOR = texture(panorama, SKY_COORDS).rgb;
#else
    float height = clamp(EYEDIR.y, -1.0, 1.0);
    vec3 above = mix(sky_top_color, sky_horizon_color, pow(clamp(1.0 - height, 0.0, 1.0), 0.6 / sky_curve));
    vec3 below = mix(ground_bottom_color, ground_horizon_color, pow(clamp(1.0 + height, 0.0, 1.0), 0.6 / ground_curve));
    float to_sun = dot(LIGHT0_DIRECTION, EYEDIR);
    if (LIGHT0_ENABLED) above = mix(above, LIGHT0_COLOR * LIGHT0_ENERGY, pow(clamp(to_sun * 7.5 - 6.5, 0.0, 1.0), 1.5 / sky_curve));
#ifdef PhysicalSkyMaterial
    float air = 1.0 / (max(height, 0.0) + 0.15 * pow(93.9 - degrees(acos(max(height, 0.0))), -1.25));
    vec3 through = exp(-air * (vec3(0.05, 0.11, 0.25) + 0.001 * turbidity));
    float scatter = 0.06 * (1.0 + to_sun * to_sun) + 0.01 / pow(1.64 - 1.6 * to_sun, 1.5);
    above = mix(above, pow(scatter * (1.0 - through) * 9.0, vec3(1.5)) * sqrt(through), 0.5);
#endif
#ifdef COVERED
    above += texture(sky_cover, SKY_COORDS).rgb;
#endif
    COLOR = mix(below, above, step(0.0, height));
#endif
}
