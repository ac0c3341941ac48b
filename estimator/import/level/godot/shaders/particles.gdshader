// Stands in for a ParticleProcessMaterial.
shader_type particles;
uniform vec3 gravity = vec3(0.0, -9.8, 0.0);
uniform sampler2D color_ramp;
uniform sampler2D scale_curve;

void process() {
    CUSTOM.y += DELTA / LIFETIME;
    VELOCITY += gravity * DELTA;
    COLOR = texture(color_ramp, CUSTOM.yy);
    for (int axis = 0; axis < 3; ++axis)
        TRANSFORM[axis].xyz = normalize(TRANSFORM[axis].xyz) * texture(scale_curve, CUSTOM.yy).r;
    TRANSFORM[3].xyz += VELOCITY * DELTA;
}
