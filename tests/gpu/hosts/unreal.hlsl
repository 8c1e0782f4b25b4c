// Unreal's source is not public, so these are only the names that the instruction makes up.
INCLUDE
Texture2D ltc_1, ltc_2;
SamplerState filtering;

float3 host(Case it) {
    float3 N = it.normal, V = it.view, specular_color = it.reflectance, center = it.center, u = it.u, v = it.v;
    if (dot(cross(u, v), center) >= 0.0)
        return float3(0.0, 0.0, 0.0);
    float roughness = it.roughness;
    float2 uv = (float2(roughness, sqrt(saturate(1.0 - dot(N, V)))) * 63.0 + 0.5) / 64.0;
    float4 t1 = ltc_1.SampleLevel(filtering, uv, 0), t2 = ltc_2.SampleLevel(filtering, uv, 0);
    return PASTE_1;
}
