// The names in rect_light of Bevy's pbr_lighting.wesl, at 4805ca7 and in 0.19.1. World space. A light
// shines along cross(up, right).
INCLUDE
@group(0) @binding(3) var ltc_1: texture_2d<f32>;
@group(0) @binding(4) var ltc_2: texture_2d<f32>;

struct RectLight { position: vec3f, right: vec3f, up: vec3f, width: f32, height: f32 }

fn rect_light(light: ptr<function, RectLight>, P: vec3f, N: vec3f, V: vec3f, perceptual_roughness: f32,
        F0: vec3f) -> vec3f {
    if dot(cross((*light).up, (*light).right), P - (*light).position) <= 0.0 {
        return vec3f(0.0);
    }
    let hw = 0.5 * (*light).width * (*light).right;
    let hh = 0.5 * (*light).height * (*light).up;
    let uv = (vec2f(perceptual_roughness, sqrt(max(1.0 - dot(N, V), 0.0))) * 63.0 + 0.5) / 64.0;
    let t1 = textureSampleLevel(ltc_1, filtering, uv, 0.0);
    let t2 = textureSampleLevel(ltc_2, filtering, uv, 0.0);
    let reflected = PASTE_1;
    // The ground truth scatters once.
    return reflected / mix(vec3f(1.0), vec3f(1.0 / t2.x), F0);
}

fn host(it: Case) -> vec3f {
    var light = RectLight(it.position + it.center, normalize(it.v), normalize(it.u), 2.0 * length(it.v),
        2.0 * length(it.u));
    return rect_light(&light, it.position, it.normal, it.view, it.roughness, it.reflectance);
}
