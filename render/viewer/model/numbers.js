/**
 * Returns the first index below `length` at which `isPast` holds, or `length` if there is none.
 * `isPast` must hold for every index after that one too.
 * @param {number} length
 * @param {(index: number) => boolean} isPast
 */
export function bisect(length, isPast) {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * @param {number} value
 * @param {number} min wins where the bounds cross
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.max(min, Math.min(value, max));
}

/**
 * The indices below `length` for which `isWanted` holds.
 * @param {number} length
 * @param {(index: number) => boolean} isWanted
 */
export function indicesWhere(length, isWanted) {
  const indices = new Int32Array(length);
  let count = 0;
  for (let index = 0; index < length; index++) if (isWanted(index)) indices[count++] = index;
  return indices.slice(0, count);
}

/**
 * 0, 1, 2 and so on.
 * @param {number} length
 */
export function sequence(length) {
  const indices = new Int32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

/**
 * The next of 1, 2, 5, 10, 20 and so on.
 * @param {number} value
 */
export function roundUp(value) {
  const power = Number(`1e${Math.floor(Math.log10(value))}`);
  return power * ([1, 2, 5].find((multiple) => multiple * power >= value) ?? 10);
}
