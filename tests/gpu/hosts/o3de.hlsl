// The names in LtcQuadEvaluate of O3DE's Ltc.azsli, at 354a2ac, and the corners that QuadLight.azsli gives
// it. World space. A light shines along cross(left, up).
#define PI 3.14159265
INCLUDE
Texture2D ltc_1, ltc_2;
namespace SceneSrg { SamplerState LtcSampler; }

struct Surface {
    float3 normal, specularF0;
    float roughnessLinear;
    float3 GetDefaultNormal() { return normal; }
    float3 GetSpecularF0() { return specularF0; }
};
struct LightingData { float3 dirToCamera[2]; };

float3 LtcQuadEvaluate(Surface surface, LightingData lightingData, Texture2D ltcMatrix, Texture2D ltcAmpMatrix,
        float3 p[4], bool doubleSided, uint viewIndex) {
    float theta = acos(saturate(dot(surface.normal, lightingData.dirToCamera[viewIndex])));
    float2 ltcCoords = (float2(surface.roughnessLinear, theta * 2.0 / PI) * 31.0 + 0.5) / 32.0;
    float2 schlick = ltcAmpMatrix.SampleLevel(SceneSrg::LtcSampler, ltcCoords, 0).xy;
    PASTE_1
    return specularRgb;
}

float3 host(Case it) {
    float3 left = it.u, up = it.v;
    float3 p[4] = {it.center - left + up, it.center - left - up, it.center + left - up, it.center + left + up};
    Surface surface = {it.normal, it.reflectance, it.roughness};
    LightingData lightingData;
    lightingData.dirToCamera[0] = it.normal;
    lightingData.dirToCamera[1] = it.view;
    return LtcQuadEvaluate(surface, lightingData, ltc_1, ltc_2, p, it.two_sided, 1) / (2.0 * PI);
}
