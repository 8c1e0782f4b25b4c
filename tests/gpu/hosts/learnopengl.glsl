// The names in main of LearnOpenGL's 7.area_light.fs, at b7eb2b5. World space. A light shines to the side
// from which its corners run counter-clockwise.
INCLUDE
uniform sampler2D ltc_1, ltc_2;

struct Light { bool twoSided; };
struct Material { vec4 albedoRoughness; };

vec3 host(Case it) {
    Light areaLight = Light(it.two_sided);
    Material material = Material(vec4(1.0, 1.0, 1.0, it.roughness));
    vec3 N = it.normal, V = it.view, P = it.position, mSpecular = it.reflectance, middle = P + it.center;
    vec3 translatedPoints[4] = vec3[](middle - it.u - it.v, middle + it.u - it.v, middle + it.u + it.v,
        middle - it.u + it.v);
    vec2 uv = (vec2(it.roughness, sqrt(max(1.0 - dot(N, V), 0.0))) * 63.0 + 0.5) / 64.0;
    vec4 t1 = texture(ltc_1, uv), t2 = texture(ltc_2, uv);
    vec3 specular = vec3(0.0);
    PASTE_1
    return specular;
}
