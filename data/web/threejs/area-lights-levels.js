// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.3
// Command: ltcfit fit --target threejs -o DIR
// You may use and change this file without any condition.

// An array texture whose mip levels are drawn by materials, under either of three.js's renderers.
import { HalfFloatType, LinearFilter, LinearMipmapLinearFilter, Mesh, OrthographicCamera, PlaneGeometry, Vector4 } from "three";

/** Each layer is a square of half floats. One sampler reads them all, however many lights there are. */
export class Levels {
  #camera = new OrthographicCamera(-1, 1, 1, -1, -1, 1);
  #quad = Object.assign(new Mesh(new PlaneGeometry(2, 2)), { frustumCulled: false });

  /**
   * @param {number} side A power of two.
   * @param {any} array A new WebGLArrayRenderTarget, or for WebGPURenderer a RenderTarget with a depth of 2.
   * @param {any} Target The renderer's class of plain render targets.
   */
  constructor(side, array, Target) {
    const settings = { type: HalfFloatType, magFilter: LinearFilter, generateMipmaps: false };
    // A texture cannot be read while it is drawn to, so each level but the last is drawn into one of these as well.
    this.finer = Array.from({ length: Math.log2(side) }, (_, level) => new Target(side >> level, side >> level, { ...settings, depthBuffer: false }));
    this.array = Object.assign(array, { depthBuffer: false });
    this.array.setSize(side, side, array.depth);
    this.texture = Object.assign(array.texture, settings, { minFilter: LinearMipmapLinearFilter, mipmaps: [...this.finer, null].map(() => ({})) });
  }

  /**
   * Makes room for this many layers. Returns true if that has emptied the others.
   * @param {number} layers
   */
  reserve(layers) {
    const { width, depth } = this.array;
    if (layers > depth) this.array.setSize(width, width, layers);
    return layers > depth;
  }

  /**
   * Draws each level of a layer, from the finest. This may be called in the middle of a render. A material is drawn on a
   * quad whose `uv` runs from the bottom left. Under WebGPURenderer, that texel is read at `uv().flipY()`.
   * @param {any} renderer
   * @param {number} layer
   * @param {(level: number, finer: any) => any} materialOf Is given the texture of the level before, if there is one.
   */
  fill(renderer, layer, materialOf) {
    const { array } = this, { xr, info, isWebGLRenderer } = renderer;
    const place = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
    const viewport = isWebGLRenderer && renderer.getCurrentViewport(new Vector4());
    const outputs = renderer.getMRT?.(), drawing = renderer.getRenderObjectFunction?.();
    const { enabled } = xr, { autoReset } = info;
    xr.enabled = info.autoReset = false;
    renderer.setMRT?.(null);
    renderer.setRenderObjectFunction?.(null);

    for (let level = 0; level <= this.finer.length; level++) {
      const material = materialOf(level, this.finer[level - 1]?.texture);
      if (isWebGLRenderer) array.viewport.set(0, 0, array.width >> level, array.width >> level); // the other does this itself
      this.draw(renderer, material, array, layer, level);
      if (this.finer[level]) this.draw(renderer, material, this.finer[level]);
    }

    [xr.enabled, info.autoReset] = [enabled, autoReset];
    renderer.setMRT?.(outputs);
    renderer.setRenderObjectFunction?.(drawing);
    renderer.setRenderTarget(...place);
    if (viewport) renderer.state.viewport(viewport);
  }

  /**
   * Draws one material. Call it only from within `fill`, which restores the renderer.
   * @param {any} renderer
   * @param {any} material
   * @param {...any} target As for setRenderTarget.
   */
  draw(renderer, material, ...target) {
    this.#quad.material = material;
    renderer.setRenderTarget(...target);
    renderer.render(this.#quad, this.#camera);
  }

  dispose() {
    for (const each of [this.array, ...this.finer, this.#quad.geometry]) each.dispose();
  }
}
