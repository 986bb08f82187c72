// The two ways to label a time on the timeline: from the start, or with the time of day.
// The second is in the recorded machine's zone, never the browser's, as in src/base/time_of_day.c.

import { roundUp } from './numbers.js';
import { formatFixed, formatInstant } from './units.js';

/** @typedef {{from: number, to: number}} Period in nanoseconds */
/** @typedef {Stopwatch | Clock} TimeLabels */

const SECOND = 1e9;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const CLOCK_STEPS = [
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

export class Stopwatch {
  tickSpacing = 80;

  /** @param {number} time */
  instant(time) {
    return formatInstant(time);
  }

  /** @param {Period} period */
  period({ from, to }) {
    const [first, last] = [from, to].map(formatInstant);
    // The ends of a short wait differ only in late digits.
    return first === last
      ? `${this.option(from)} s to ${this.option(to)} s`
      : `${first} to ${last}`;
  }

  /**
   * An end of `--time`.
   * @param {number} time
   */
  option(time) {
    return formatFixed(BigInt(Math.round(time)), 9);
  }

  /**
   * @param {Period} period
   * @param {number} minStep
   */
  *ticks({ from, to }, minStep) {
    const step = roundUp(minStep);
    for (let time = Math.ceil(from / step) * step; time < to; time += step) {
      yield { time, label: formatInstant(time) };
    }
  }
}

export class Clock {
  tickSpacing = 100;
  /** The local day on which the timeline starts, from 1970, and how far into it. */
  #day;
  #start;
  #covered;

  /**
   * @param {bigint} epoch
   * @param {string} zone UTC, or such as UTC+05:30
   * @param {Period} covered by the profile
   */
  constructor(epoch, zone, covered) {
    const [, sign, hours, minutes] = /^UTC([+-])(\d\d):(\d\d)$/.exec(zone) ?? [];
    const offset = sign ? Number(sign + hours) * HOUR + Number(sign + minutes) * MINUTE : 0;
    const local = epoch + BigInt(offset);
    this.zone = sign ? zone : 'UTC';
    this.#day = Number(local / BigInt(DAY));
    this.#start = Number(local % BigInt(DAY));
    this.#covered = covered;
  }

  /**
   * Null if the profile lacks the time of day.
   * @param {Element} source the `profile` element
   */
  static read(source) {
    const epoch = BigInt(source.getAttribute('epoch') ?? 0);
    const from = Number(source.getAttribute('skipped'));
    const to = from + Number(source.getAttribute('duration'));
    return epoch ? new Clock(epoch, source.getAttribute('zone') ?? '', { from, to }) : null;
  }

  /** When the profile was recorded. */
  get span() {
    const { from, to } = this.#covered;
    const decimals = from < to && to - from < SECOND ? 3 : 0;
    const end = from < to ? ` to ${this.#endOf(this.#covered, decimals)}` : '';
    return `${this.#date(from)} ${this.#time(from, decimals)}${end} ${this.zone}`;
  }

  /** @param {number} time */
  instant(time) {
    return this.#dated(time, ' ') + this.#time(time, 3);
  }

  /** @param {Period} period */
  period(period) {
    const { from, to } = period;
    const isWhole = [from, to].every((time) => (this.#start + time) % SECOND === 0);
    const decimals = isWhole ? 0 : to - from < SECOND / 100 ? 6 : 3;
    return `${this.#dated(from, ' ')}${this.#time(from, decimals)} to ${this.#endOf(period, decimals)}`;
  }

  /**
   * An end of `--time`.
   * @param {number} time
   */
  option(time) {
    return this.#dated(time, 'T') + this.#time(time, 9).replace(/\.?0{1,9}$/, '');
  }

  /**
   * Labels have only the digits that the step changes, or the date at midnight.
   * @param {Period} period
   * @param {number} minStep
   */
  *ticks({ from, to }, minStep) {
    const step =
      minStep < SECOND
        ? roundUp(minStep)
        : (CLOCK_STEPS.find((each) => each >= minStep) ?? DAY * Math.ceil(minStep / DAY));
    const decimals = Math.max(0, 10 - String(step).length);
    const first = Math.ceil((this.#start + from) / step) * step - this.#start;
    for (let time = first; time < to; time += step) {
      const clock = this.#time(time, decimals);
      const label = step % MINUTE ? clock : clock.slice(0, 'HH:MM'.length);
      yield { time, label: (this.#start + time) % DAY ? label : this.#date(time) };
    }
  }

  /**
   * @param {number} time
   * @param {number} decimals
   */
  #time(time, decimals) {
    const ofDay = Math.round(this.#start + time) % DAY;
    const whole = new Date(Math.floor(ofDay / SECOND) * 1000).toISOString().slice(11, 19);
    const fraction = String(ofDay % SECOND).padStart(9, '0');
    return decimals ? `${whole}.${fraction.slice(0, decimals)}` : whole;
  }

  /** @param {number} time */
  #date(time) {
    const day = this.#day + Math.floor((this.#start + time) / DAY);
    return new Date(day * (DAY / 1e6)).toISOString().slice(0, 10);
  }

  /**
   * The date and a separator, in a profile so long that a time alone could mean two days.
   * @param {number} time
   * @param {string} separator
   */
  #dated(time, separator) {
    const { from, to } = this.#covered;
    const isAmbiguous = to - from > DAY / 2 && this.#date(from) !== this.#date(to);
    return isAmbiguous ? this.#date(time) + separator : '';
  }

  /**
   * @param {Period} period
   * @param {number} decimals
   */
  #endOf({ from, to }, decimals) {
    const date = this.#date(to);
    return `${date === this.#date(from) ? '' : `${date} `}${this.#time(to, decimals)}`;
  }
}
