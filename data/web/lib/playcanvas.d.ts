import type { AppBase } from "playcanvas";
import type { Installation } from "./install.js";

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
