// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// Disk, sphere and tube lights for three.js's WebGLRenderer.
import * as glsl from "./area-lights-glsl.js";
import * as lights from "./area-lights-classes.js";
import { beforeLighting, shareUniform } from "./area-lights-frame.js";
import { extend } from "./area-lights.js";

export { AreaLightHelper } from "./area-lights-classes.js";

/** @typedef {import("./area-lights.js").Feature} Feature */

const CODES = { disk: 1, sphere: 2, tube: 3 };
const shapes = { codes: [] };

/** @type {Feature} */
const coded = {
  declarations: /* glsl */ `
struct LtcfitShapes { int codes[NUM_RECT_AREA_LIGHTS]; };
uniform LtcfitShapes ltcfit_shapes;
#define LTCFIT_IS_ROUND (ltcfit_shapes.codes[light] == 1 || LTCFIT_IS_SPHERE)
#define LTCFIT_IS_SPHERE (ltcfit_shapes.codes[light] == 2)
#define LTCFIT_IS_TUBE (ltcfit_shapes.codes[light] == 3)`,
};

/** @type {Feature} */
const round = {
  needs: [glsl.ltcfit_round, glsl.ltcfit_round_vector],
  vector: "if (LTCFIT_IS_ROUND) return ltcfit_round_vector(space.z, center, u, v, LTCFIT_IS_SPHERE);",
  reflected: "if (LTCFIT_IS_ROUND) return ltcfit_round(surface, center, u, v, LTCFIT_IS_SPHERE);",
};

/** @type {Feature} */
const tube = {
  needs: [glsl.ltcfit_capped_tube, glsl.ltcfit_capped_tube_vector],
  vector: "if (LTCFIT_IS_TUBE) return ltcfit_capped_tube_vector(space.z, center, u, v);",
  reflected: "if (LTCFIT_IS_TUBE) return ltcfit_capped_tube(surface, center, u, v);",
};

/** @type {import("./area-lights-frame.js").Update} */
function update(areaLights) {
  shapes.codes = areaLights.map((light) => CODES[light.shape] ?? 0);
}

/**
 * A shape's code joins the shader when the first such light is made.
 * @param {Feature} shape
 */
function install(shape) {
  if (!extend(coded).installed || !extend(shape).installed) return;
  shareUniform("ltcfit_shapes", shapes);
  beforeLighting(update);
}

export class DiskLight extends lights.DiskLight {
  /** @param {ConstructorParameters<typeof lights.DiskLight>} given */
  constructor(...given) {
    super(...given);
    install(round);
  }
}

export class SphereLight extends lights.SphereLight {
  /** @param {ConstructorParameters<typeof lights.SphereLight>} given */
  constructor(...given) {
    super(...given);
    install(round);
  }
}

export class TubeLight extends lights.TubeLight {
  /** @param {ConstructorParameters<typeof lights.TubeLight>} given */
  constructor(...given) {
    super(...given);
    install(tube);
  }
}
