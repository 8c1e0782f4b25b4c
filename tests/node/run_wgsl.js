// Runs a compute shader of tests/gpu on Dawn: node run_wgsl.js JOB.json. Prints the adapter.
import { readFileSync, writeFileSync } from 'node:fs';
import { create, globals } from 'webgpu';

const { GPUBufferUsage, GPUMapMode, GPUTextureUsage } = globals;
const CHANNELS = { 1: 'r', 2: 'rg', 4: 'rgba' };
const VALUES = { float16: '16float', uint8: '8unorm' };
const DIMENSIONS = { '2d': '2d', array: '2d-array', '3d': '3d' };

function upload(device, { kind, levels }) {
  const [depth, height, width, channels] = levels[0].shape;
  const texture = device.createTexture({
    size: [width, height, depth],
    dimension: kind === '3d' ? '3d' : '2d',
    textureBindingViewDimension: DIMENSIONS[kind],
    format: CHANNELS[channels] + VALUES[levels[0].type],
    mipLevelCount: levels.length,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  levels.forEach(({ path, shape: [layers, rows, columns] }, mipLevel) => {
    const bytes = readFileSync(path);
    const layout = { bytesPerRow: bytes.length / (layers * rows), rowsPerImage: rows };
    device.queue.writeTexture({ texture, mipLevel }, bytes, layout, [columns, rows, layers]);
  });
  return texture.createView({ dimension: DIMENSIONS[kind] });
}

const job = JSON.parse(readFileSync(process.argv[2], 'utf8'));
// Dawn stops once this object is collected.
globalThis.gpu = create(['backend=opengles']);
const adapter = await globalThis.gpu.requestAdapter({ featureLevel: 'compatibility' });
const device = await adapter.requestDevice();
device.pushErrorScope('validation');

const rows = readFileSync(job.cases.path);
const count = job.cases.shape[0];
const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const cases = device.createBuffer({ size: rows.length, usage: STORAGE | COPY_DST });
const results = device.createBuffer({ size: 16 * count, usage: STORAGE | COPY_SRC });
const readable = device.createBuffer({ size: results.size, usage: MAP_READ | COPY_DST });
device.queue.writeBuffer(cases, 0, rows);

const pipeline = device.createComputePipeline({
  layout: 'auto',
  compute: { module: device.createShaderModule({ code: job.code }) },
});
const resources = [
  { buffer: cases },
  { buffer: results },
  ...(job.textures.length ? [device.createSampler({ magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' })] : []),
  ...job.textures.map((texture) => upload(device, texture)),
];
const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
pass.setPipeline(pipeline);
pass.setBindGroup(0, device.createBindGroup({
  layout: pipeline.getBindGroupLayout(0),
  entries: resources.map((resource, binding) => ({ binding, resource })),
}));
pass.dispatchWorkgroups(Math.ceil(count / 64));
pass.end();
encoder.copyBufferToBuffer(results, 0, readable, 0, results.size);
device.queue.submit([encoder.finish()]);

const fault = await device.popErrorScope();
if (fault) throw new Error(fault.message);
await readable.mapAsync(GPUMapMode.READ);
writeFileSync(job.results, new Uint8Array(readable.getMappedRange()));
console.log(JSON.stringify({ adapter: adapter.info.device }));
device.destroy();
delete globalThis.gpu;
