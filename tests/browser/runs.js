// Runs of a made-up program, whose changes range from none through doubtful to certain.

import { sampled, switched } from './inputs.js';

/** A stack, how often it occurs before, and by what factor that changes. */
const STACKS = [
  ['main;load', 6, 1],
  ['main;load;read;copy', 8, 0.5],
  ['main;load;read;hash', 3, 1.25],
  ['main;load;unpack', 3, 0],
  ['main;load;inflate', 0, 3],
  ['main;serve', 4, 1.1],
  ['main;serve;parse', 12, 1],
  ['main;serve;parse;copy', 8, 1.5],
  ['main;serve;parse;hash', 3, 1.35],
  ['main;serve;reply', 5, 0.65],
  ['main;serve;reply;hash', 3, 1.45],
  ['main;serve;reply;send', 14, 1],
  ['main;sweep;walk', 5, 1],
  ['main;sweep;walk;walk', 5, 1.6],
  ['main;sweep;walk;walk;mark', 3, 1.7],
  ['main;tick', 16, 1],
];

function frequencies(isAfter) {
  return STACKS.map(([stack, count, factor]) => [stack, isAfter ? (count || 1) * factor : count]);
}

/** The same numbers from 0 to 1 on every run. */
function randomFrom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** About `rounds` times each stack's frequency, in random order. */
function drawStacks(isAfter, rounds, random) {
  const stacks = [];
  for (let trial = 0; trial < 100 * rounds; trial++) {
    for (const [stack, count] of frequencies(isAfter)) {
      if (random() < count / 100) stacks.push(stack);
    }
  }
  return stacks;
}

/** `perf script` text, which a diff cuts into blocks. */
export function sampledRun(isAfter, seed) {
  const stacks = drawStacks(isAfter, 60, randomFrom(seed));
  return sampled(stacks.length, (at) => stacks[at]);
}

/** Folded text, with the stacks shared between two threads. */
export function foldedRun(isAfter, seed) {
  const random = randomFrom(seed);
  const lines = drawStacks(isAfter, 25, random).map(
    (stack) => `${random() < 0.5 ? 'one' : 'two'};${stack} 1\n`,
  );
  return lines.join('');
}

/** Waits in kernel frames, which a diff charges to their callers. Only their lengths change. */
export function waitingRun(isAfter, seed) {
  const random = randomFrom(seed);
  const waits = [];
  for (let round = 0, start = 0; round < 60; round++) {
    for (const [stack, count] of frequencies(isAfter).filter(([, count]) => count > 0)) {
      const length = Math.round(100 * count * (0.7 + 0.6 * random()));
      waits.push({ start, length, stack: `${stack};sys_futex;sys_schedule` });
      start += length + 10;
    }
  }
  return switched(waits);
}
