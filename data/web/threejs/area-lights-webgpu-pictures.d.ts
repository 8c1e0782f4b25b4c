// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

import { ColorRepresentation, RectAreaLight, Texture } from "three";

export { AreaLightHelper } from "./area-lights-webgpu-shapes.js";

/** A rectangle whose radiance is `color` x `intensity` x `map`. `dispose` frees its prefiltered copy for another light. */
export class PictureLight extends RectAreaLight {
  constructor(color?: ColorRepresentation, intensity?: number, width?: number, height?: number, map?: Texture | null);
  readonly isPictureLight: true;
  /** Any 2D texture. It is prefiltered again whenever it changes. Without one the light is plain. */
  map: Texture | null;
}
