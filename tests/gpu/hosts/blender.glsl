// The names in EEVEE's ClosureLight, bxdf_ggx_light_reflection and eval_single_closure, at 02ff76f. World
// space. A light shines down its z axis, and the closure's colour multiplies the light at the end.
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define packed_float3 vec3
#define saturate(x) clamp(x, 0.0, 1.0)
INCLUDE
uniform sampler2D ltc_1, ltc_2;

const int UTIL_LTC_MAT_LAYER = 0, UTIL_BRDF_LAYER = 1, LIGHT_RECT = 2, LIGHT_SPECULAR = 3;
struct UtilityTexture { float size; };
struct LightAreaData { float2 size; };
struct LightData { int type; float3 color, x, y; LightAreaData shape; };
struct LightVector { float3 L; float dist; };
struct ClosureReflection { float3 color, N; float roughness; };
struct ClosureLight {
    float3 N;
    int type;
    PASTE_1
};

// These are methods in Blender, whose build turns them into functions, as the test does.
float3 x_axis(LightData light) { return light.x; }
float3 y_axis(LightData light) { return light.y; }
LightAreaData area(LightData light) { return light.shape; }

// The second texture stands for Blender's own table of the weights of F0 and F90.
float4 sample_lut(UtilityTexture self, float2 at, int layer) {
    float2 uv = (at * (self.size - 1.0) + 0.5) / self.size;
    float4 integrals = texture(ltc_2, uv);
    return layer == UTIL_BRDF_LAYER ? float4(integrals.x - integrals.y, integrals.y, 0.0, 0.0) : texture(ltc_1, uv);
}

ClosureLight bxdf_ggx_light_reflection(UtilityTexture util_tx, ClosureReflection cl, float3 V) {
    float cos_theta = dot(cl.N, V);
    ClosureLight light;
    light.N = cl.N;
    light.type = LIGHT_SPECULAR;
    PASTE_2
    return light;
}

float3 eval_single_closure(LightData light, LightVector lv, ClosureLight cl, float3 V) {
    float3 out_radiance = float3(0.0);
    PASTE_3
    return out_radiance;
}

float3 host(Case it) {
    LightData light = LightData(LIGHT_RECT, float3(0.5), normalize(it.v), normalize(it.u),
        LightAreaData(float2(length(it.v), length(it.u))));
    LightVector lv = LightVector(normalize(it.center), length(it.center));
    if (dot(lv.L, cross(light.x, light.y)) <= 0.0)
        return float3(0.0);
    UtilityTexture util_tx = UtilityTexture(64.0);
    float2 at = float2(it.roughness, sqrt(saturate(1.0 - dot(it.normal, it.view))));
    float4 weights = sample_lut(util_tx, at, UTIL_BRDF_LAYER);
    ClosureReflection cl = ClosureReflection(it.reflectance * weights.x + weights.y, it.normal, it.roughness);
    return cl.color * eval_single_closure(light, lv, bxdf_ggx_light_reflection(util_tx, cl, it.view), it.view) / 0.5;
}
