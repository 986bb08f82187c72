// The compressed sections of the file, as docs/svg-format.md lays them out.

import { Column, LOW_BITS, sumAll } from './sums.js';

/**
 * The text of a section that holds these values.
 * @param {(number | bigint | Uint8Array)[]} values a varint for each number, and bytes as they are
 */
export async function packSection(values) {
  const bytes = [];
  for (const value of values) {
    if (value instanceof Uint8Array) {
      for (const byte of value) bytes.push(byte);
      continue;
    }
    let rest = BigInt(value);
    for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
    bytes.push(Number(rest));
  }
  const stream = new Blob([Uint8Array.from(bytes)]).stream();
  const packed = await new Response(
    stream.pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  return btoa(byteText(new Uint8Array(packed)));
}

/**
 * Text with one byte in each character.
 * @param {Uint8Array} bytes
 */
export function byteText(bytes) {
  let text = '';
  for (const byte of bytes) text += String.fromCharCode(byte);
  return text;
}

/** A bounds-checked cursor over one section's bytes. */
export class Section {
  offset = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {string} base64 a zlib stream */
  static async inflate(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);

    const { readable, writable } = new DecompressionStream('deflate');
    const writer = writable.getWriter();
    const [unpacked] = await Promise.all([
      new Response(readable).arrayBuffer(),
      writer.write(packed),
      writer.close(),
    ]);
    return new Section(new Uint8Array(unpacked));
  }

  /** @param {number} length */
  take(length) {
    this.#require(length);
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  /** A varint, rounded if it is above 2^53. */
  number() {
    // Most are one byte, and there are millions.
    if (this.bytes[this.offset] < 128) return this.bytes[this.offset++];
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      this.#require(1);
      const byte = this.bytes[this.offset++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** The length of a list that follows, whose items take a byte or more each. */
  count() {
    const count = this.number();
    this.#require(count);
    return count;
  }

  /**
   * `count` varints, each an index into a table of `limit` rows.
   * @param {number} count
   * @param {number} limit
   */
  indices(count, limit) {
    const indices = new Int32Array(count);
    for (let i = 0; i < count; i++) indices[i] = this.index(limit);
    return indices;
  }

  /** @param {number} limit */
  index(limit) {
    const index = this.number();
    if (index >= limit) throw new Error('a section refers to a row that does not exist');
    return index;
  }

  /** @param {number} count */
  numbers(count) {
    this.#require(count);
    const values = new Float64Array(count);
    for (let i = 0; i < count; i++) values[i] = this.number();
    return values;
  }

  /** A count, and then that many times, each stored as the nanoseconds since the one before. */
  times() {
    const times = this.numbers(this.count());
    for (let i = 1; i < times.length; i++) times[i] += times[i - 1];
    return times;
  }

  /**
   * `count` varints, none of them rounded.
   * @param {number} count
   */
  column(count) {
    const start = this.offset;
    const low = this.numbers(count);
    if (sumAll(low) <= Number.MAX_SAFE_INTEGER) return new Column({ low });

    this.offset = start;
    const high = new Float64Array(count);
    for (let i = 0; i < count; i++) {
      const value = this.#bigint();
      low[i] = Number(BigInt.asUintN(LOW_BITS, value));
      high[i] = Number(value >> BigInt(LOW_BITS));
    }
    return new Column({ low, high });
  }

  #bigint() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const [byte] = this.take(1);
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** @param {number} length */
  #require(length) {
    if (!(this.offset + length <= this.bytes.length)) throw new Error('a section is cut short');
  }
}
