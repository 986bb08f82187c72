// Writes stacks as folded text, byte for byte as `fgraph collapse` does.
//
// The text can be hundreds of times larger than the profile, so it is never sorted or held as
// strings: the tree is walked in the lines' order, and they are copied into chunks.

import { compareText, groupBy } from './collections.js';
import { byteText } from './section.js';
import { sumSubtrees } from './tree.js';
import { formatFixed } from './units.js';

/** @import { Frame } from './frames.js' */
/** @import { Sums } from './sums.js' */
/** @import { Profile } from './profile.js' */
/** @import { CallTree } from './tree.js' */

/**
 * Nodes whose folded stacks are the same text. Text holds one byte in each character.
 * @typedef {{text: string, nodes: number[], isLine: boolean, prefixLength: number}} Branch
 */

const CHUNK_SIZE = 1 << 22;
/** @type {Record<string, string>} */
const KIND_SUFFIXES = { kernel: '_[k]', JIT: '_[j]', inlined: '_[i]', waker: '_[w]' };

/**
 * @param {Profile} profile
 * @param {CallTree} tree
 * @param {Sums} stacks for each node, the weight that ends there
 */
export function writeFolded({ step, decimals }, tree, stacks) {
  const columns = stacks.baseline ? [stacks.baseline, stacks.weight] : [stacks.weight];
  const beneath = stacks.changed((values) => sumSubtrees(tree.shape, values));
  const texts = tree.frames.map(foldedName);
  const output = new ChunkedOutput();
  const line = new ByteString();

  const pending = branchesOf([0, ...tree.addCallees(0, [])], 0);
  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    const { nodes } = branch;
    line.length = branch.prefixLength;
    line.append(branch.text);
    if (branch.isLine) {
      const counts = columns.map((column) => formatFixed(column.sum(nodes) * step, decimals));
      line.append(` ${counts.join(' ')}\n`);
      output.write(line.view());
    } else {
      /** @type {number[]} */
      const callees = [];
      for (const node of nodes) tree.addCallees(node, callees);
      for (const next of branchesOf(callees, line.length)) pending.push(next);
    }
  }
  return output.finish();

  /**
   * In reverse order. A name's own line and its callees' lines are sorted apart, because `a1`
   * comes between `a` and `a;b`.
   * @param {number[]} siblings
   * @param {number} prefixLength
   */
  function branchesOf(siblings, prefixLength) {
    /** @type {Branch[]} */
    const branches = [];
    const wanted = siblings.filter((node) => beneath.hasWeight(node));
    for (const [text, nodes] of groupBy(wanted, (node) => texts[tree.shape.frame[node]])) {
      if (nodes.some((node) => stacks.hasWeight(node))) {
        branches.push({ text, nodes, isLine: true, prefixLength });
      }
      const callers = nodes.filter((node) => node !== 0);
      branches.push({ text: `${text};`, nodes: callers, isLine: false, prefixLength });
    }
    return branches.sort((a, b) => compareText(b.text, a.text));
  }
}

/**
 * The root has weight of its own only where every frame of a stack is hidden.
 * @param {Frame} frame
 * @param {number} id
 */
function foldedName(frame, id) {
  if (id === 0) return '[hidden]';
  let text = byteText(frame.nameBytes);
  if (frame.isUnnamed) text = text.replace(/^([^[].*)\+0x[0-9a-f]+$/s, '[$1]');
  return text + (frame.isMarked ? (KIND_SUFFIXES[frame.kind] ?? '') : '');
}

/** Bytes that grow at the end and are cut back by setting `length`. */
class ByteString {
  #bytes = new Uint8Array(1024);
  length = 0;

  /** @param {string} text one byte in each character */
  append(text) {
    if (this.length + text.length > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.length + text.length));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    for (let i = 0; i < text.length; i++) this.#bytes[this.length++] = text.charCodeAt(i);
  }

  view() {
    return this.#bytes.subarray(0, this.length);
  }
}

/** Hands its bytes to the browser a chunk at a time, which may then keep them on disk. */
class ChunkedOutput {
  /** @type {Blob[]} */
  #parts = [];
  #chunk = new Uint8Array(CHUNK_SIZE);
  #used = 0;

  /** @param {Uint8Array} bytes */
  write(bytes) {
    while (bytes.length > 0) {
      const part = bytes.subarray(0, CHUNK_SIZE - this.#used);
      this.#chunk.set(part, this.#used);
      this.#used += part.length;
      bytes = bytes.subarray(part.length);
      if (this.#used === CHUNK_SIZE) this.#flush();
    }
  }

  finish() {
    this.#flush();
    return new Blob(this.#parts, { type: 'text/plain' });
  }

  #flush() {
    this.#parts.push(new Blob([this.#chunk.subarray(0, this.#used)]));
    this.#used = 0;
  }
}
