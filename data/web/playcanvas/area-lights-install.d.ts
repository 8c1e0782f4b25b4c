// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target playcanvas -o DIR
// You may use and change this file without any condition.

/** What became of the call. If it failed, `reason` has been logged too, and the engine's own area lights still work. */
export type Installation = { installed: true; reason?: undefined } | { installed: false; reason: string };

/** Gives the engine ltcfit's table and area-light shading. It never throws, and a second call changes nothing. */
export function installAreaLights(): Installation;
