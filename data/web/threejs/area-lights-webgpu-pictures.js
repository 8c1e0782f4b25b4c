// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// Lights that show a texture, for three.js's WebGPURenderer.
import { Node, NodeMaterial, NodeUpdateType, RenderTarget, TSL, Vector3 } from "three/webgpu";
import * as glsl from "./area-lights-glsl.js";
import * as lights from "./area-lights-classes.js";
import { copying, Pictures, SIDE } from "./area-lights-prefilter.js";
import { extend, native, rebuildMaterials } from "./area-lights-webgpu.js";
import * as wgsl from "./area-lights-wgsl.js";

export { AreaLightHelper } from "./area-lights-classes.js";

/** @param {any} texture */
function resampler(texture) {
  const uniforms = Object.fromEntries(Object.entries(copying()).map(([name, value]) => [name, TSL.uniform(value)]));
  const { zoom, grid, middle, placing } = uniforms;
  const fragmentNode = TSL.Fn((/** @type {any} */ builder) => {
    const sum = TSL.vec3().toVar();
    TSL.Loop(TSL.int(grid.x.mul(grid.y)), (/** @type {{i: any}} */ { i }) => {
      const read = native(builder, glsl.ltcfit_prefilter_read, wgsl.ltcfit_prefilter_read)(TSL.uv().flipY().mul(zoom), i, grid, middle).toVar();
      const texel = TSL.texture(texture, placing.mul(TSL.vec3(read.xy, 1)).xy, 0);
      sum.addAssign(native(builder, glsl.ltcfit_emission, wgsl.ltcfit_emission)(texel).mul(read.z));
    });
    return TSL.vec4(sum, 1);
  })();
  return Object.assign(new NodeMaterial(), { fragmentNode, uniforms });
}

/** A light's place among the pictures, which it brings up to date before each render. */
class PlaceNode extends Node {
  /**
   * @param {Pictures} pictures
   * @param {lights.PictureLight} light
   */
  constructor(pictures, light) {
    super("vec3");
    this.pictures = pictures;
    this.light = light;
    this.place = TSL.uniform(new Vector3()).setGroup(TSL.renderGroup);
    this.updateBeforeType = NodeUpdateType.RENDER;
  }

  setup() {
    return this.place;
  }

  /** @param {{renderer: any, renderId: number}} frame */
  updateBefore({ renderer, renderId }) {
    this.pictures.update(renderer, this.light, renderId, this.place.value);
  }
}

/** @type {WeakMap<object, Pictures>} By renderer. */
const kept = new WeakMap();

/** @type {Set<object>} The lights that have not been disposed of. */
const live = new Set();

/** @type {import("./area-lights-webgpu.js").Feature} */
function feature({ light }, builder) {
  if (!light.isPictureLight) return undefined;
  const { renderer } = builder;
  if (!kept.has(renderer)) kept.set(renderer, new Pictures(new RenderTarget(1, 1, { depth: 2 }), RenderTarget, resampler));
  const pictures = kept.get(renderer), place = TSL.nodeObject(new PlaceNode(pictures, light));
  // The engine binds a new texture only to materials that it builds anew, so there is room for every light from here on.
  if (pictures.reserve(live.add(light).size)) rebuildMaterials();
  return {
    filter(surface, rectangle) {
      const mean = TSL.vec3(1).toVar();
      TSL.If(place.x.greaterThan(0), () => {
        const taps = native(builder, glsl.ltcfit_picture_taps, wgsl.ltcfit_picture_taps)(surface, place.xy, ...rectangle).toConst();
        mean.assign(0);
        TSL.Loop(native(builder, glsl.ltcfit_tap_count, wgsl.ltcfit_tap_count)(taps), (/** @type {{i: any}} */ { i }) => {
          const tap = native(builder, glsl.ltcfit_tap, wgsl.ltcfit_tap)(taps, i).toVar();
          mean.addAssign(TSL.texture(pictures.levels.texture, tap.xy.mul(place.xy).div(SIDE), tap.z).depth(TSL.int(place.z)).rgb.mul(tap.w));
        });
      });
      return mean;
    },
  };
}

export class PictureLight extends lights.PictureLight {
  /** @param {ConstructorParameters<typeof lights.PictureLight>} given */
  constructor(...given) {
    super(...given);
    live.add(this);
    extend(feature);
  }

  dispose() {
    live.delete(this);
    super.dispose();
  }
}
