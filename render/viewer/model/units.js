// Numbers as people read them, the same in every locale.

import { runningOf } from './sums.js';

/** @import { Profile } from './profile.js' */
/** @import { Settings } from './settings.js' */
/** @import { Side } from './sums.js' */

/** Turns stored weights into text, in the profile's unit. */
export class Units {
  /**
   * @param {Profile} profile
   * @param {Settings} settings
   */
  constructor({ unit, event, step, decimals, quantum, sampleWeight }, { countName, factor }) {
    this.step = step;
    this.decimals = decimals;
    this.quantum = quantum;
    this.factor = factor;
    this.unit = countName ? 'named' : unit;
    this.noun = countName || { samples: 'samples', events: event || 'events' }[unit] || '';
    /** The sampling period, where the weights are multiples of it and have no unit. */
    this.period = sampleWeight > 1n ? sampleWeight : null;
  }

  /**
   * Every digit of a count; three digits of a time or a size.
   * @param {bigint} stored
   */
  amount(stored) {
    const isExact = Number.isInteger(this.factor) && !this.#hasMultiples();
    if (!isExact) return this.estimate(Number(stored));
    const value = stored * this.step * BigInt(this.factor);
    return this.#withNoun(groupDigits(formatFixed(value, this.decimals)));
  }

  /**
   * For a weight that is not a sum of stored ones, such as a scaled baseline.
   * @param {number} stored
   */
  estimate(stored) {
    const value = stored * this.quantum * this.factor;
    if (this.unit === 'nanoseconds') return formatDuration(value);
    if (this.unit === 'bytes') return formatBytes(value);
    const maximumFractionDigits = this.decimals || (Number.isInteger(this.factor) ? 0 : 3);
    return this.#withNoun(value.toLocaleString('en-US', { maximumFractionDigits }));
  }

  /**
   * The counts that go beside a weight, of samples and of waits apart.
   * @param {Side} side
   * @param {string} noun in the singular, for what is not among the side's `waits`
   */
  counts(side, noun) {
    const { waits } = side;
    if (!waits?.weight) return this.#count(side, noun);
    const running = runningOf(side);
    return [running.weight > 0n && this.#count(running, noun), this.#count(waits, 'wait')]
      .filter(Boolean)
      .join(' and ');
  }

  /**
   * A weight with its counts.
   * @param {Side} side
   * @param {string} noun in the singular
   */
  describe(side, noun) {
    return [this.amount(side.weight), this.counts(side, noun)].filter(Boolean).join(' in ');
  }

  /**
   * The sample count that goes beside a weight. Empty if unknown, or if it is the weight itself.
   * Without a recorded count, it is guessed from the period.
   * @param {Side} side
   * @param {string} noun in the singular
   */
  #count({ weight, samples }, noun) {
    const count = samples ?? (this.period && (weight * this.step) / this.period);
    // The runnable part of a wait has weight, but the wait is counted where it was blocked.
    const isPartOfWait = noun === 'wait' && count === 0n && weight > 0n;
    return count === null || isPartOfWait || this.noun === 'samples'
      ? ''
      : formatCount(count, noun) + (samples === null ? ' (guessed)' : '');
  }

  #hasMultiples() {
    return this.unit === 'nanoseconds' || this.unit === 'bytes';
  }

  /** @param {string} number */
  #withNoun(number) {
    const noun = number === '1' && this.noun === 'samples' ? 'sample' : this.noun;
    return `${number} ${noun}`.trim();
  }
}

/**
 * `value / 10^decimals`, exactly and without trailing zeros.
 * @param {bigint} value
 * @param {number} decimals
 */
export function formatFixed(value, decimals) {
  if (decimals === 0) return String(value);
  const digits = String(value).padStart(decimals + 1, '0');
  return `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`.replace(/\.?0*$/, '');
}

/** @param {string | number | bigint} number */
export function groupDigits(number) {
  return String(number).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/**
 * @param {number | bigint} count
 * @param {string} noun in the singular
 */
export function formatCount(count, noun) {
  return `${groupDigits(count)} ${noun}${Number(count) === 1 ? '' : 's'}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return inBestUnit(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
}

/** @param {number} nanoseconds */
export function formatDuration(nanoseconds) {
  return inBestUnit(nanoseconds, 1000, ['ns', 'µs', 'ms', 's']);
}

/**
 * For a bound or a tick, whose neighbour may differ from it only in a late digit.
 * @param {number} nanoseconds
 */
export function formatInstant(nanoseconds) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, nanoseconds)) / 3));
  const value = Number((nanoseconds / 1000 ** power).toFixed(3));
  return value === 0 ? '0' : `${groupDigits(value)} ${['ns', 'µs', 'ms', 's'][power]}`;
}

/**
 * @param {number} value
 * @param {number} ratio between one unit and the next
 * @param {string[]} units
 */
function inBestUnit(value, ratio, units) {
  let unit = 0;
  for (; value >= ratio && unit < units.length - 1; unit++) value /= ratio;
  const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${groupDigits(value.toFixed(decimals))} ${units[unit]}`;
}

/**
 * Says 0% or 100% only when that is so.
 * @param {number | bigint} part
 * @param {number | bigint} whole
 */
export function formatShare(part, whole) {
  if (Number(part) === 0 || Number(whole) === 0) return '0%';
  const percent = ((100 * Number(part)) / Number(whole)).toFixed(2);
  if (percent === '0.00') return '<0.01%';
  if (percent !== '100.00') return `${percent}%`;
  // A scaled weight is inexact in its last digits.
  const isExact = typeof part === 'bigint' && typeof whole === 'bigint';
  return (isExact ? part < whole : Number(part) < Number(whole) * (1 - 1e-12)) ? '>99.99%' : '100%';
}

/**
 * The same in at most seven characters, for a share that may be far above 100%.
 * @param {number} part
 * @param {number | bigint} whole
 */
export function formatShortShare(part, whole) {
  const ratio = part / Number(whole);
  if (!(ratio > 1 && Number.isFinite(ratio))) return formatShare(part, whole);
  if (ratio < 99.995) return `${Math.round(100 * ratio)}%`;
  return `${ratio < 9999.5 ? Math.round(ratio) : ratio.toExponential(0)}×`;
}

/** @param {number} scale */
export function formatScale(scale) {
  return String(Number(scale.toPrecision(4)));
}

/**
 * @param {number} change
 * @param {(size: number) => string} format
 */
export function formatSigned(change, format) {
  return ['−', '', '+'][Math.sign(change) + 1] + format(Math.abs(change));
}
