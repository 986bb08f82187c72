// Reads the profile out of the file's metadata.

import { readCalls, readLatency } from './calls.js';
import { Clock } from './clock.js';
import { readFrames, readNames } from './frames.js';
import { LineTable } from './lines.js';
import { Sums } from './sums.js';
import { sequence } from './numbers.js';
import { readOwners } from './owners.js';
import { findRunQueue } from './run-queue.js';
import { readModel } from './runs.js';
import { Section } from './section.js';
import { readTimeline } from './timeline.js';

/** @typedef {Awaited<ReturnType<typeof readProfile>>} Profile */
/** @typedef {ReturnType<typeof readShape>} Shape */

export const PROFILE_NAMESPACE = 'urn:fgraph:profile';
export const DEFAULT_ALPHA = 0.05;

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
  const { required, optional } = sections;
  const description = readDescription(source);
  const texts = readNames(required('names'));
  const frames = readFrames(texts, required('frames'), required('colors'), optional('shown'));
  const shape = readShape(required('shape'), required('nodes'), frames.length);
  const own = new Sums(
    required('weights').column(shape.size),
    optional('samples')?.column(shape.size),
    optional('baseline-weights')?.column(shape.size),
    optional('baseline-samples')?.column(shape.size),
  );
  const timeline = optional('call-timeline') ?? optional('timeline');
  const [calls, levels, owners] = ['calls', 'levels', 'owners'].map(optional);

  return {
    ...description,
    frames,
    shape,
    own,
    lines: new LineTable(texts.names, optional),
    runQueue: findRunQueue(frames, shape),
    hasThreads: frames.some((frame) => frame.kind === 'thread'),
    canFold: frames.some((frame, id) => frame.shownAs !== id),
    hasCharged: frames.some((frame) => frame.isCharged),
    hasWaits: description.waits || frames.some((frame) => frame.isWaiting),
    /** What one count of the sample column is. */
    noun: description.waits ? 'wait' : description.event === 'latency' ? 'call' : 'sample',
    timeline: timeline
      ? readTimeline(timeline, optional('timeline-samples'), optional('timeline-threads'), own)
      : null,
    calls: calls ? readCalls(calls, frames.length) : null,
    levels: levels ? readLevels(levels) : null,
    owners: owners ? readOwners(owners, shape.size, source) : null,
    /** For each node, how many of its samples are inferred from the others. */
    unobserved: optional('unobserved')?.numbers(shape.size),
    diffResult: own.baseline ? readDiffResult(source, sections, shape.size) : null,
    heat: optional('cells') ? readHeat(required('cells'), required('shades')) : null,
  };
}

/**
 * Whether the stacks that end at a node are waits, and not samples of running code.
 * @param {Profile} profile
 * @param {number} node
 */
export function isWait({ waits, frames, shape }, node) {
  return waits || frames[shape.frame[node]].isWaiting;
}

/** @param {Element} source */
export async function inflateSections(source) {
  const elements = childrenNamed(source, 'section');
  const sections = await Promise.all(elements.map((each) => Section.inflate(each.textContent)));
  const byName = new Map(sections.map((section, i) => [elements[i].getAttribute('name'), section]));
  return {
    /** @param {string} name */
    optional: (name) => byName.get(name),
    /** @param {string} name */
    required(name) {
      const section = byName.get(name);
      if (!section) throw new Error(`the section "${name}" is missing`);
      return section;
    },
  };
}

/** @param {Element} source */
function readDescription(source) {
  const decimals = Number(source.getAttribute('decimals') ?? 0);
  const step = BigInt(source.getAttribute('step') ?? 1);
  return {
    unit: source.getAttribute('unit') ?? 'unknown',
    decimals,
    step,
    /** What a stored weight of 1 stands for. */
    quantum: Number(step) / 10 ** decimals,
    /** With no unit: the weight of one sample, or 0 if that is unknown. */
    sampleWeight: BigInt(source.getAttribute('sample-weight') ?? 0),
    bucket: Number(source.getAttribute('bucket') ?? 0),
    event: source.getAttribute('event') ?? '',
    command: source.getAttribute('command') ?? '',
    host: source.getAttribute('host') ?? '',
    waits: source.getAttribute('waits') === '1',
    duration: Number(source.getAttribute('duration') ?? 0),
    clock: Clock.read(source),
    warnings: childrenNamed(source, 'warning').map((warning) => warning.textContent),
    latencies: childrenNamed(source, 'latency').map(readLatency),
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
  const frame = nodeSection.indices(size, frameCount);
  return { size, height, nodes: sequence(size), parent, end, frame };
}

/**
 * How `fgraph diff` scaled the baseline and, if it could test changes, what it tested them against.
 * @param {Element} source
 * @param {Awaited<ReturnType<typeof inflateSections>>} sections
 * @param {number} nodeCount
 */
function readDiffResult(source, { required }, nodeCount) {
  const [noise] = childrenNamed(source, 'noise');
  const alpha = Number(source.getAttribute('alpha') ?? DEFAULT_ALPHA);
  const step = Number(source.getAttribute('step') ?? 1);
  return {
    scale: Number(source.getAttribute('scale') ?? 1),
    model: noise ? readModel(noise, required('run-entries'), { alpha, step, nodeCount }) : null,
  };
}

/**
 * The live bytes from each time until the next.
 * @param {Section} section
 */
function readLevels(section) {
  const time = section.times();
  return { time, bytes: section.numbers(time.length) };
}

/**
 * @param {Section} cells
 * @param {Section} shades
 */
function readHeat(cells, shades) {
  return { counts: cells.numbers(shades.bytes.length), shades: shades.bytes };
}
