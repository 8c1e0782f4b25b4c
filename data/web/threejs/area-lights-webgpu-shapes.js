// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// Disk, sphere and tube lights for three.js's WebGPURenderer.
import { TSL } from "three/webgpu";
import * as glsl from "./area-lights-glsl.js";
import * as lights from "./area-lights-classes.js";
import { extend, native } from "./area-lights-webgpu.js";
import * as wgsl from "./area-lights-wgsl.js";

export { AreaLightHelper } from "./area-lights-classes.js";

/** @typedef {import("./area-lights-webgpu.js").Feature} Feature */

/** @type {Feature} */
function round({ light: { shape } }, builder) {
  if (shape !== "disk" && shape !== "sphere") return undefined;
  const sphere = TSL.bool(shape === "sphere");
  return {
    vector: (normal, place) => native(builder, glsl.ltcfit_round_vector, wgsl.ltcfit_round_vector)(normal, ...place, sphere),
    reflected: (surface, place) => native(builder, glsl.ltcfit_round, wgsl.ltcfit_round)(surface, ...place, sphere),
  };
}

/** @type {Feature} */
function tube({ light: { shape } }, builder) {
  if (shape !== "tube") return undefined;
  return {
    vector: (normal, place) => native(builder, glsl.ltcfit_capped_tube_vector, wgsl.ltcfit_capped_tube_vector)(normal, ...place),
    reflected: (surface, place) => native(builder, glsl.ltcfit_capped_tube, wgsl.ltcfit_capped_tube)(surface, ...place),
  };
}

export class DiskLight extends lights.DiskLight {
  /** @param {ConstructorParameters<typeof lights.DiskLight>} given */
  constructor(...given) {
    super(...given);
    extend(round);
  }
}

export class SphereLight extends lights.SphereLight {
  /** @param {ConstructorParameters<typeof lights.SphereLight>} given */
  constructor(...given) {
    super(...given);
    extend(round);
  }
}

export class TubeLight extends lights.TubeLight {
  /** @param {ConstructorParameters<typeof lights.TubeLight>} given */
  constructor(...given) {
    super(...given);
    extend(tube);
  }
}
