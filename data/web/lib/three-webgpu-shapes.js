// Disk, sphere and tube lights for three.js's WebGPURenderer.
import { TSL } from "three/webgpu";
import * as glsl from "./glsl.js";
import * as lights from "./lights.js";
import { extend, native } from "./three-webgpu.js";
import * as wgsl from "./wgsl.js";

export { AreaLightHelper } from "./lights.js";

/** @typedef {import("./three-webgpu.js").Feature} Feature */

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
