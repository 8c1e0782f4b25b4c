// The names in evaluateRectLight of Ogre's RTSLib_LTC.glsl, at 3e955a1. View space. A light shines along
// cross(halfheight, halfwidth), and the specular term has no test of its own for the light's back.
INCLUDE
uniform sampler2D ltc_1, ltc_2;

void evaluateRectLight(float roughness, vec3 N, vec3 pos, vec3 lpos, vec3 halfwidth, vec3 halfheight,
        inout vec3 scol) {
    vec3 V = normalize(-pos);
    vec2 uv = (vec2(roughness, sqrt(max(1.0 - dot(N, V), 0.0))) * 63.0 + 0.5) / 64.0;
    vec4 t1 = texture(ltc_1, uv), t2 = texture(ltc_2, uv);
    PASTE_1
}

vec3 host(Case it) {
    vec3 pos = -3.0 * it.view, color = it.reflectance;
#ifdef OVER_ALPHA
    it.roughness *= it.roughness;
#endif
    evaluateRectLight(it.roughness, it.normal, pos, pos + it.center, it.v, it.u, color);
    return color;
}
