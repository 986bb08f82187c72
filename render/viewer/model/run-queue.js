// With wakers, a wait is recorded in two parts: blocked, and then runnable. It is still one wait.
// The rules are those of src/profile/run_queue.c.

import { Sums } from './sums.js';

/** @import { Frame } from './frames.js' */
/** @import { Shape } from './profile.js' */

/**
 * The runnable parts of waits, or null if there are none. Without blocked waits it is null too,
 * since those parts then stand for the waits.
 * @param {Frame[]} frames
 * @param {Shape} shape
 */
export function findRunQueue(frames, shape) {
  /** @param {string} state */
  const named = (state) => frames.find(({ kind, name }) => kind === 'state' && name === state);
  const runnable = named('[runnable]');
  if (!runnable || !named('[blocked]')) return null;
  const isRunnable = frames.map(({ kind, name }) => kind === 'state' && name === runnable.name);
  return {
    color: runnable.color,
    isQueued: Uint8Array.from(shape.frame, (frame) => Number(isRunnable[frame])),
  };
}

/**
 * The same sums, but a wait counts once among the samples.
 * @param {{runQueue: ReturnType<typeof findRunQueue>}} profile
 * @param {Sums} sums
 * @param {Int32Array} [nodes] that of each row, if the rows are not the nodes
 */
export function countWaitsOnce({ runQueue }, sums, nodes) {
  if (!runQueue) return sums;
  const [samples, baselineSamples] = [sums.samples, sums.baselineSamples].map((column) =>
    column?.map((values) =>
      values.map((value, row) => (runQueue.isQueued[nodes?.[row] ?? row] ? 0 : value)),
    ),
  );
  return new Sums(sums.weight, samples, sums.baseline, baselineSamples);
}
