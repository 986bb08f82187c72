// Reads the profile out of the file's metadata.

import { readFrames } from './frames.js';
import { Column, Ledger } from './ledger.js';
import { Section } from './section.js';

/** @typedef {Awaited<ReturnType<typeof readProfile>>} Profile */
/** @typedef {ReturnType<typeof readShape>} Shape */
/** @typedef {ReturnType<typeof readTimeline>} Timeline */

export const PROFILE_NAMESPACE = 'urn:fgraph:profile';

/**
 * @param {Element} parent
 * @param {string} name
 */
export function childrenNamed(parent, name) {
  return [...parent.children].filter((child) => child.localName === name);
}

/** @param {Element} source the `profile` element */
export async function readProfile(source) {
  const sections = await inflateSections(source);
  /** @param {string} name */
  const required = (name) => {
    const section = sections.get(name);
    if (!section) throw new Error(`the section "${name}" is missing`);
    return section;
  };

  const frames = readFrames(required('names'), required('frames'), required('colors'));
  const shape = readShape(required('shape'), required('nodes'), frames.length);
  const own = new Ledger(
    required('weights').column(shape.size),
    sections.get('samples')?.column(shape.size),
    sections.get('baseline-weights')?.column(shape.size),
    sections.get('baseline-samples')?.column(shape.size),
  );
  const timeline = sections.get('timeline');

  return {
    ...readDescription(source),
    frames,
    shape,
    own,
    hasThreads: frames.some((frame) => frame.kind === 'thread'),
    timeline: timeline ? readTimeline(timeline, own) : null,
    change: own.baseline && {
      self: required('self-change').take(shape.size),
      total: required('total-change').take(shape.size),
    },
    heat: sections.has('cells') ? readHeat(required('cells'), required('shades')) : null,
  };
}

/** @param {Element} source */
async function inflateSections(source) {
  const elements = childrenNamed(source, 'section');
  const sections = await Promise.all(elements.map((each) => Section.inflate(each.textContent)));
  return new Map(sections.map((section, i) => [elements[i].getAttribute('name'), section]));
}

/** @param {Element} source */
function readDescription(source) {
  return {
    unit: source.getAttribute('unit') ?? 'unknown',
    decimals: Number(source.getAttribute('decimals') ?? 0),
    step: BigInt(source.getAttribute('step') ?? 1),
    scale: Number(source.getAttribute('scale') ?? 1),
    event: source.getAttribute('event') ?? '',
    command: source.getAttribute('command') ?? '',
    host: source.getAttribute('host') ?? '',
    waits: source.getAttribute('waits') === '1',
    duration: Number(source.getAttribute('duration') ?? 0),
    warnings: childrenNamed(source, 'warning').map((warning) => warning.textContent),
    facts: childrenNamed(source, 'fact').map((fact) => ({
      label: fact.getAttribute('label') ?? '',
      value: fact.getAttribute('value') ?? '',
    })),
  };
}

/**
 * Nodes are in preorder, so those beneath `node` are the ones from `node + 1` up to `end[node]`.
 * @param {Section} shapeSection
 * @param {Section} nodeSection
 * @param {number} frameCount
 */
function readShape(shapeSection, nodeSection, frameCount) {
  const size = shapeSection.count();
  const parent = new Int32Array(size);
  const end = new Int32Array(size).fill(size);
  let depth = 0;
  let height = 0;

  shapeSection.number();
  for (let node = 1; node < size; node++) {
    const climb = shapeSection.index(depth + 1);
    let above = node - 1;
    for (let i = 0; i < climb; i++) {
      end[above] = node;
      above = parent[above];
    }
    parent[node] = above;
    depth += 1 - climb;
    height = Math.max(height, depth);
  }
  return { size, height, parent, end, frame: nodeSection.indices(size, frameCount) };
}

/**
 * @param {Section} section
 * @param {Ledger} own
 */
function readTimeline(section, own) {
  const size = section.count();
  const time = section.numbers(size);
  for (let entry = 1; entry < size; entry++) time[entry] += time[entry - 1];
  const node = section.indices(size, own.weight.values.length);
  const weights = section.column(size);

  // Entries carry no sample counts, so those are known only where each entry is one sample.
  const samples = own.samples?.values.reduce((sum, count) => sum + count, 0);
  const ones = samples === size ? new Column(new Float64Array(size).fill(1)) : null;
  return { size, time, node, ledger: new Ledger(weights, ones) };
}

/**
 * @param {Section} cells
 * @param {Section} shades
 */
function readHeat(cells, shades) {
  return { counts: cells.numbers(shades.bytes.length), shades: shades.bytes };
}
