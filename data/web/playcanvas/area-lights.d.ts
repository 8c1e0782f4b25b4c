// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target playcanvas -o DIR
// You may use and change this file without any condition.

import type { AppBase } from "playcanvas";
import type { Installation } from "./area-lights-install.js";

export type { Installation };

export interface AreaLightOptions {
  /** Keeps the stock engine's area lights, which are sharper than its point lights at the same gloss. */
  stockRoughness?: boolean;
}

/**
 * Gives the application ltcfit's table and area-light shading, and enables area lights. It never throws, and a second
 * call only applies its options.
 */
export function installAreaLights(app: AppBase, options?: AreaLightOptions): Installation;
