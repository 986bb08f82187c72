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
 * @param {number} lowest wins where the bounds cross
 * @param {number} highest
 */
export function clamp(value, lowest, highest) {
  return Math.max(lowest, Math.min(value, highest));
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
