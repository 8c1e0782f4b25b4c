// A driver for run.js that draws nothing. It returns the floats of three.js's table module, and the milliseconds
// that its first call took.
import { RectAreaLightTexturesLib } from "three/addons/lights/RectAreaLightTexturesLib.js";

export function draw() {
  const start = performance.now();
  const { LTC_FLOAT_1, LTC_FLOAT_2 } = RectAreaLightTexturesLib.init();
  const milliseconds = performance.now() - start;
  return [[...LTC_FLOAT_1.image.data], [...LTC_FLOAT_2.image.data], milliseconds];
}
