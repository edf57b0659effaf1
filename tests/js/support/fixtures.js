// Reads the files that tests/reference/fixture.py writes.
const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');
const { DTYPES, sizeOf, widthOf } = require('./dtypes');
const { HostTensor } = require('./host');

const DIRECTORY = path.join(__dirname, '../../fixtures');

/** A Python float, which stays a float even when it is whole. */
class Float {
  constructor(value) {
    this.value = value;
  }

  toString() {
    return Number.isSafeInteger(this.value) ? this.value.toFixed(1) : String(this.value);
  }
}

/** An expected error. Without a `code`, any will do. */
class Refusal {
  constructor(code) {
    this.code = code;
  }
}

function decode(value, tensors) {
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map((item) => decode(item, tensors));
  if ('$tensor' in value) return tensors[value.$tensor];
  if ('$float' in value) return new Float(Number(value.$float));
  if ('$bigint' in value) return BigInt(value.$bigint);
  if ('$complex' in value) return { re: Number(value.$complex[0]), im: Number(value.$complex[1]) };
  if ('$refusal' in value) return new Refusal(value.$refusal);
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, decode(v, tensors)]));
}

/** The cases in a fixture's unpacked bytes. */
function parseCases(bytes) {
  let position = bytes.indexOf('\n') + 1;
  const header = JSON.parse(bytes.toString('utf8', 0, position));
  const tensors = header.tensors.map(([dtype, shape]) => {
    const start = position;
    position += sizeOf(shape) * widthOf(dtype);
    const { buffer } = new Uint8Array(bytes.subarray(start, position));
    return new HostTensor(dtype, shape, new DTYPES[dtype].Storage(buffer));
  });
  return decode(header.cases, tensors);
}

/** Every fixture's cases, as `{ family, name, cases }` for each operator of each family. */
function readFixtures() {
  return fs
    .readdirSync(DIRECTORY)
    .filter((file) => file.endsWith('.gz'))
    .flatMap((file) => {
      const cases = parseCases(zlib.gunzipSync(fs.readFileSync(path.join(DIRECTORY, file))));
      return [...new Set(cases.map(({ name }) => name))].map((name) => ({
        family: path.basename(file, '.gz'),
        name,
        cases: cases.filter((entry) => entry.name === name),
      }));
    });
}

module.exports = { Float, Refusal, parseCases, readFixtures };
