// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

import { LightShadow, PerspectiveCamera } from "three";
import { Installation } from "./area-lights-webgpu.js";

/**
 * An area light's `shadow`. It obeys `intensity`, `autoUpdate`, `needsUpdate`, the camera's `near`, `far` and `layers`,
 * and `mapSize`, which is one vector for all area lights. It needs no bias or radius, and reads none.
 */
export interface AreaLightShadow extends LightShadow<PerspectiveCamera> {
  /** The map's field of view in degrees, or null, the default, to fit it to the casters. */
  fov: number | null;
}

declare module "three" {
  interface RectAreaLight {
    readonly shadow: AreaLightShadow;
  }
}

/** Does what installAreaLights does, and has area lights obey `castShadow`. It never throws, and a second call changes nothing. */
export function installAreaLightShadows(): Installation;
