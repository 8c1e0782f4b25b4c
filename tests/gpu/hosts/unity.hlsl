// The names in HDRP's Lit.hlsl: EvaluateBSDF_Area at d60a635, or else EvaluateBSDF_Rect at 1390609. Space
// is the world's, about the camera. A light shines along `forward`, which is cross(right, up).
INCLUDE
Texture2D ltc_1, ltc_2;
SamplerState filtering;

#define MATERIALFEATUREFLAGS_SSS_DUAL_LOBE 128
struct BSDFData { uint materialFeatures; float3 normalWS; float perceptualRoughness; float3 fresnel0;
#ifdef UNITY_HDRP
    float fresnel90;
#endif
};
struct PreLightData { float NdotV; float3 specularFGD; float3x3 orthoBasisViewNormal;
#ifdef UNITY_HDRP
    float3x3 ltcTransformSpecular[2];
#else
    float3x3 ltcTransformSpecular;
#endif
};
struct LightData { float3 positionRWS, right, up, forward; float2 size; float specularDimmer; };
struct DirectLighting { float3 specular; };

bool HasFlag(uint flags, uint flag) { return (flags & flag) != 0; }
float ClampNdotV(float NdotV) { return clamp(NdotV, 1e-4, 1.0); }

float4 read(Texture2D table, float NdotV, float roughness) {
#ifdef UNITY_HDRP11
    float v = acos(NdotV) / 1.57079633;
#else
    float v = sqrt(1.0 - NdotV);
#endif
    return table.SampleLevel(filtering, (float2(roughness, v) * 63.0 + 0.5) / 64.0, 0);
}

// The second texture stands for Unity's own table of these integrals.
void GetPreIntegratedFGDGGXAndDisneyDiffuse(float NdotV, float perceptualRoughness, float3 fresnel0,
        out float3 specularFGD, out float diffuseFGD, out float reflectivity) {
    float4 integrals = read(ltc_2, NdotV, perceptualRoughness);
    specularFGD = lerp(integrals.yyy, integrals.xxx, fresnel0);
    diffuseFGD = 1.0;
    reflectivity = integrals.x;
}

float3 evaluate(float3 V, float3 positionWS, PreLightData preLightData, LightData lightData, BSDFData bsdfData) {
    DirectLighting lighting = {float3(0.0, 0.0, 0.0)};
    float3 unL = lightData.positionRWS - positionWS;
    if (dot(lightData.forward, unL) >= 0.0)
        return lighting.specular;
    float intensity = 0.5, cookie = 0.8, dimmer = lightData.specularDimmer, halfHeight = 0.5 * lightData.size.y;
#ifdef UNITY_HDRP
    bool isRectLight = true;
    float halfLength = 0.5 * lightData.size.x;
    float3 center = mul(preLightData.orthoBasisViewNormal, unL);
    float3 right = mul(preLightData.orthoBasisViewNormal, lightData.right);
    float3 up = mul(preLightData.orthoBasisViewNormal, lightData.up);
    float4 ltcValue = float4(cookie, cookie, cookie, 0.0);
    PASTE_1
#else
    float halfWidth = 0.5 * lightData.size.x;
    unL = mul(float3x3(lightData.right, lightData.up, -lightData.forward), unL);
    lightData.specularDimmer *= intensity;
    lightData.positionRWS -= positionWS;
    float3 ltcValue = float3(0.0, 0.0, 0.0);
    PASTE_1
    ltcValue *= cookie;
    PASTE_2
#endif
    return lighting.specular / (intensity * cookie * dimmer);
}

float3 host(Case it) {
    BSDFData bsdfData;
    bsdfData.materialFeatures = 1;
    bsdfData.normalWS = it.normal;
    bsdfData.perceptualRoughness = it.roughness;
    bsdfData.fresnel0 = it.reflectance;
    PreLightData preLightData;
    preLightData.NdotV = dot(it.normal, it.view);
    float3 across = normalize(cross(it.normal, it.view));
    preLightData.orthoBasisViewNormal = float3x3(cross(across, it.normal), across, it.normal);
    float diffuse, reflectivity;
    GetPreIntegratedFGDGGXAndDisneyDiffuse(ClampNdotV(preLightData.NdotV), it.roughness, it.reflectance,
        preLightData.specularFGD, diffuse, reflectivity);
    float4 texel = read(ltc_1, ClampNdotV(preLightData.NdotV), it.roughness);
    float3x3 transposed = float3x3(texel.x, 0.0, texel.y, 0.0, texel.z, 0.0, texel.w, 0.0, 1.0);
#ifdef UNITY_HDRP
    bsdfData.fresnel90 = 1.0;
    preLightData.ltcTransformSpecular[0] = transposed;
#else
    preLightData.ltcTransformSpecular = transposed;
#endif
    float3 positionWS = -3.0 * it.view;
    LightData lightData = {positionWS + it.center, normalize(it.u), normalize(it.v), normalize(cross(it.u, it.v)),
        2.0 * float2(length(it.u), length(it.v)), 0.9};
    return evaluate(it.view, positionWS, preLightData, lightData, bsdfData);
}
