// The room, less its lights. Either copy of three.js can build it.

/**
 * Polished tiles. Red is their height, and green scales their roughness.
 * @param {typeof import("three")} THREE
 */
function tiles(THREE) {
  const side = 1024, count = 8, pitch = side / count;
  const pen = Object.assign(document.createElement("canvas"), { width: side, height: side }).getContext("2d");
  pen.fillStyle = "rgb(0 255 0)";
  pen.fillRect(0, 0, side, side);
  for (let i = 0; i < count * count; i++) {
    pen.fillStyle = `rgb(255 ${225 + 22 * Math.sin(i * i)} 0)`;
    pen.fillRect((i % count) * pitch + 0.5, Math.floor(i / count) * pitch + 0.5, pitch - 1, pitch - 1);
  }
  const texture = Object.assign(new THREE.CanvasTexture(pen.canvas), { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, anisotropy: 8 });
  texture.repeat.set(2, 2);
  return texture;
}

/**
 * A dim, even glow stands for the light that the walls throw back.
 * @param {typeof import("three")} THREE
 */
function bounce(THREE) {
  const pen = Object.assign(document.createElement("canvas"), { width: 128, height: 64 }).getContext("2d");
  const gradient = pen.createLinearGradient(0, 0, 0, 64);
  ["#2a2c3c", "#5a4c52", "#1c1a22"].forEach((colour, i) => gradient.addColorStop(i / 2, colour));
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 128, 64);
  return Object.assign(new THREE.CanvasTexture(pen.canvas), { mapping: THREE.EquirectangularReflectionMapping, colorSpace: THREE.SRGBColorSpace });
}

/** @param {typeof import("three")} THREE */
export function buildRoom(THREE) {
  const scene = Object.assign(new THREE.Scene(), { environment: bounce(THREE) });
  /** @type {(geometry: any, material: any, ...position: number[]) => import("three").Mesh} */
  const add = (geometry, material, ...position) => {
    const mesh = Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true });
    mesh.position.set(...position);
    scene.add(mesh);
    return mesh;
  };
  /** @type {(color: number, roughness: number, metalness?: number) => import("three").Material} */
  const plain = (color, roughness, metalness = 0) => new THREE.MeshStandardMaterial({ color, roughness, metalness });
  const pattern = tiles(THREE), plaster = plain(0x8d8a88, 0.75), stone = plain(0xc9c4bc, 0.55), black = plain(0x0c0c0e, 0.4);
  const floor = new THREE.MeshStandardMaterial({ color: 0x8a8682, metalness: 0.3, roughnessMap: pattern, bumpMap: pattern, bumpScale: 0.4 });
  const steel = new THREE.MeshPhysicalMaterial({ color: 0xd6d9de, metalness: 1, roughness: 0.24, anisotropy: 0.55 });
  const velvet = new THREE.MeshPhysicalMaterial({ color: 0x14707a, roughness: 0.9, sheen: 1, sheenColor: 0x8fe8e0, sheenRoughness: 0.45 });

  add(new THREE.PlaneGeometry(12, 14).rotateX(-Math.PI / 2), floor, 0, 0, 4);
  add(new THREE.PlaneGeometry(12, 6), plaster, 0, 3, -3);
  for (const side of [-1, 1]) add(new THREE.PlaneGeometry(14, 6).rotateY(-side * Math.PI / 2), plaster, side * 4.6, 3, 4);
  add(new THREE.BoxGeometry(3.92, 2.12, 0.08), black, 0, 1.4, -2.96);
  add(new THREE.CylinderGeometry(0.1, 0.13, 0.12, 32), black, 2.9, 0.06, 0.2);
  for (const mesh of scene.children) mesh.castShadow = false; // so the shadow maps are fitted closely to the rest

  add(new THREE.BoxGeometry(0.62, 0.5, 0.62), stone, -1.6, 0.25, -0.3).rotateY(0.5);
  add(new THREE.TorusKnotGeometry(0.24, 0.085, 200, 28), plain(0xffc46b, 0.27, 1), -1.6, 0.92, -0.3).rotateY(0.3);
  add(new THREE.SphereGeometry(0.4, 64, 40), steel, -0.45, 0.4, 1.1);
  add(new THREE.TorusGeometry(0.3, 0.2, 32, 64).rotateX(Math.PI / 2), velvet, 1.4, 0.2, 1.5);
  const outline = new THREE.SplineCurve([[0.13, 0], [0.26, 0.3], [0.25, 0.62], [0.08, 0.98], [0.1, 1.2]].map((point) => new THREE.Vector2(...point)));
  add(new THREE.LatheGeometry(outline.getPoints(48), 56), plain(0xe8e2d8, 0.18), 2.05, 0, -0.9).material.side = THREE.DoubleSide;
  return { scene, floor };
}
