// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// The further lights, for both of three.js's renderers. Each entry's subclasses add the shader code that they need.
// To the engine they are all rectangles: width and height bound the shape in the light's x and y.
import { CircleGeometry, CylinderGeometry, Mesh, MeshBasicMaterial, PlaneGeometry, RectAreaLight, SphereGeometry, Vector3 } from "three";

class RoundLight extends RectAreaLight {
  get radius() {
    return this.height / 2;
  }

  set radius(radius) {
    this.height = 2 * radius;
    if (this.shape !== "tube") this.width = this.height;
  }

  /** The area that shines. */
  get area() {
    return (Math.PI / 4) * this.width * this.height;
  }

  get power() {
    return Math.PI * this.area * this.intensity;
  }

  set power(power) {
    this.intensity = power / (Math.PI * this.area);
  }

  /**
   * @param {"disk" | "sphere" | "tube"} shape
   * @param {any} color
   * @param {number | undefined} intensity
   * @param {number} width
   * @param {number} height
   */
  constructor(shape, color, intensity, width, height) {
    super(color, intensity, width, height);
    this.shape = shape;
  }
}

export class DiskLight extends RoundLight {
  constructor(/** @type {any} */ color, intensity = 1, radius = 0.5) {
    super("disk", color, intensity, 2 * radius, 2 * radius);
  }
}

export class SphereLight extends RoundLight {
  constructor(/** @type {any} */ color, intensity = 1, radius = 0.5) {
    super("sphere", color, intensity, 2 * radius, 2 * radius);
  }

  get area() {
    return Math.PI * this.height ** 2;
  }
}

export class TubeLight extends RoundLight {
  constructor(/** @type {any} */ color, intensity = 1, length = 1, radius = 0.02) {
    super("tube", color, intensity, length, 2 * radius);
  }

  get length() {
    return this.width;
  }

  set length(length) {
    this.width = length;
  }

  get area() {
    return Math.PI * this.height * (this.length + this.radius);
  }
}

export class PictureLight extends RectAreaLight {
  isPictureLight = true;

  constructor(/** @type {any} */ color, intensity = 1, width = 1, height = 1, /** @type {any} */ map = null) {
    super(color, intensity, width, height);
    this.map = map;
  }

  /** @type {(source: PictureLight, recursive?: boolean) => this} */
  copy(source, recursive) {
    this.map = source.map;
    return super.copy(source, recursive);
  }

  /** Older versions of the engine send no event. */
  dispose() {
    super.dispose();
    super.dispatchEvent({ type: "dispose" });
  }
}

/** Each shape with a width and a height of 1. The flat ones face -z, as lights do. */
const GEOMETRIES = {
  rectangle: () => new PlaneGeometry().rotateY(Math.PI),
  disk: () => new CircleGeometry(0.5, 64).rotateY(Math.PI),
  sphere: () => new SphereGeometry(0.5, 48, 24),
  tube: () => new CylinderGeometry(0.5, 0.5, 1, 32).rotateZ(Math.PI / 2),
};

/** Draws any area light at its own radiance, and follows its changes. */
export class AreaLightHelper extends Mesh {
  #size = new Vector3();
  /** @type {any} The same object, as three.js's package has no types. */
  #mesh = this;

  /** @param {any} light */
  constructor(light) {
    super(GEOMETRIES[light?.shape ?? "rectangle"](), new MeshBasicMaterial());
    this.light = light;
  }

  updateMatrixWorld() {
    const { light, material, matrixWorld } = this.#mesh, map = light.isPictureLight ? light.map : null;
    material.color.copy(light.color).multiplyScalar(light.intensity);
    if (material.map !== map) Object.assign(material, { map, needsUpdate: true });
    // The engine ignores a light's scale.
    light.updateWorldMatrix(true, false);
    this.#size.set(light.shape === "sphere" ? light.height : light.width, light.height, light.height);
    matrixWorld.extractRotation(light.matrixWorld).scale(this.#size).copyPosition(light.matrixWorld);
  }

  /** @type {(source: AreaLightHelper, recursive?: boolean) => this} A copy draws the same light. */
  copy(source, recursive) {
    this.light = source.light;
    return super.copy(source, recursive);
  }

  dispose() {
    this.#mesh.geometry.dispose();
    this.#mesh.material.dispose();
  }
}
