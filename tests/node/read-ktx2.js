// Prints what ktx-parse finds in a KTX2 file, as JSON.
import { readFileSync } from 'node:fs';
import { read } from 'ktx-parse';

const { levels, keyValue, ...header } = read(readFileSync(process.argv[2]));
const text = (value) => (typeof value === 'string' ? value : Buffer.from(value).toString()).replace(/\0$/, '');

console.log(JSON.stringify({
  ...header,
  keys: Object.fromEntries(Object.entries(keyValue).map(([key, value]) => [key, text(value)])),
  levels: levels.map((level) => ({
    size: level.uncompressedByteLength,
    hex: Buffer.from(level.levelData).toString('hex'),
  })),
}));
