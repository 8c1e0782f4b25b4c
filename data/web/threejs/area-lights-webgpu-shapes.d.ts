// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

import { BufferGeometry, ColorRepresentation, Mesh, MeshBasicMaterial, RectAreaLight } from "three";

/** `intensity` is the radiance of the light's surface, as for a rectangle, and `power` takes its area into account. */
declare class RoundLight extends RectAreaLight {
  radius: number;
  /** The area that shines. */
  readonly area: number;
}

/** Shines along its -z. Set `width` and `height` for an ellipse. */
export class DiskLight extends RoundLight {
  constructor(color?: ColorRepresentation, intensity?: number, radius?: number);
  readonly shape: "disk";
}

export class SphereLight extends RoundLight {
  constructor(color?: ColorRepresentation, intensity?: number, radius?: number);
  readonly shape: "sphere";
}

/** Lies along its x. Its flat ends shine too. */
export class TubeLight extends RoundLight {
  constructor(color?: ColorRepresentation, intensity?: number, length?: number, radius?: number);
  readonly shape: "tube";
  length: number;
}

/** Draws any area light at its own radiance, and follows its changes. Add it to the light or to the scene. */
export class AreaLightHelper extends Mesh<BufferGeometry, MeshBasicMaterial> {
  constructor(light: RectAreaLight);
  readonly light: RectAreaLight;
  dispose(): void;
}

export {};
