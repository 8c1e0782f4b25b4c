// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// Lights that show a texture, for three.js's WebGLRenderer.
import { ColorManagement, NoBlending, ShaderMaterial, SRGBTransfer, Vector3, WebGLArrayRenderTarget, WebGLRenderTarget } from "three";
import * as glsl from "./area-lights-glsl.js";
import * as lights from "./area-lights-classes.js";
import { link } from "./area-lights-shared.js";
import { copying, Pictures, SIDE } from "./area-lights-prefilter.js";
import { beforeLighting, shareUniform } from "./area-lights-frame.js";
import { extend } from "./area-lights.js";

export { AreaLightHelper } from "./area-lights-classes.js";

/** @param {any} texture */
function resampler(texture) {
  // The GPU decodes sRGB as it reads any texture but a video.
  const encoded = texture.isVideoTexture && ColorManagement.getTransfer(texture.colorSpace) === SRGBTransfer;
  return new ShaderMaterial({
    precision: "highp",
    blending: NoBlending,
    uniforms: Object.fromEntries(Object.entries({ source: texture, ...copying() }).map(([name, value]) => [name, { value }])),
    vertexShader: "varying vec2 at; void main() { at = uv; gl_Position = vec4(position, 1.0); }",
    fragmentShader: /* glsl */ `${link([glsl.ltcfit_prefilter_read, glsl.ltcfit_emission])}
uniform sampler2D source;
uniform vec2 zoom;
uniform vec4 grid;
uniform float middle;
uniform mat3 placing;
varying vec2 at;
void main() {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < int(grid.x * grid.y); i++) {
    vec3 read = ltcfit_prefilter_read(at * zoom, i, grid, middle);
    sum += read.z * ltcfit_emission(${encoded ? "sRGBTransferEOTF" : ""}(textureLod(source, (placing * vec3(read.xy, 1.0)).xy, 0.0)));
  }
  gl_FragColor = vec4(sum, 1.0);
}`,
  });
}

/** @type {import("./area-lights.js").Feature} */
const feature = {
  needs: [glsl.ltcfit_picture_taps, glsl.ltcfit_tap],
  declarations: /* glsl */ `
struct LtcfitPictures { vec3 places[NUM_RECT_AREA_LIGHTS]; };
uniform LtcfitPictures ltcfit_pictures;
uniform mediump sampler2DArray ltcfit_picture_levels[1];`,
  filter: /* glsl */ `
  vec3 place = ltcfit_pictures.places[light];
  if (place.x > 0.0) {
    LtcfitTaps taps = ltcfit_picture_taps(surface, place.xy, center, u, v);
    vec3 mean = vec3(0.0);
    for (int i = 0; i < taps.count; i++) {
      vec4 tap = ltcfit_tap(taps, i);
      mean += tap.w * textureLod(ltcfit_picture_levels[0], vec3(tap.xy * place.xy / ${SIDE}.0, place.z), tap.z).rgb;
    }
    passed *= mean;
  }`,
};

const pictures = { places: [] }, levels = { length: 1, 0: null };

/** @type {WeakMap<object, Pictures>} By a renderer's `state`, which it makes anew when it has lost its context. */
const kept = new WeakMap();

/** @type {import("./area-lights-frame.js").Update} */
function update(areaLights, renderer) {
  if (!kept.has(renderer.state)) kept.set(renderer.state, new Pictures(new WebGLArrayRenderTarget(), WebGLRenderTarget, resampler));
  const own = kept.get(renderer.state), { frame } = renderer.info.render;
  pictures.places = areaLights.map((light) => (light.isPictureLight ? own.update(renderer, light, frame, new Vector3()) : new Vector3()));
  levels[0] = pictures.places.some((place) => place.x) ? own.levels.texture : null;
}

export class PictureLight extends lights.PictureLight {
  /** @param {ConstructorParameters<typeof lights.PictureLight>} given */
  constructor(...given) {
    super(...given);
    if (!extend(feature).installed) return;
    shareUniform("ltcfit_pictures", pictures);
    shareUniform("ltcfit_picture_levels", levels);
    beforeLighting(update);
  }
}
