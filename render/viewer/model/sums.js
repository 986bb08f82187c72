// Exact sums of 64-bit weights, at the speed of floating point.

/** @typedef {number[] | Int32Array} Indices */
/**
 * Makes a new array, and only moves, drops and adds values.
 * @typedef {(values: Float64Array) => Float64Array} Regrouping
 */

/**
 * What some stacks weigh, in stored units. A column that the profile lacks gives null.
 * @typedef {object} Amounts
 * @property {bigint} weight
 * @property {bigint | null} samples
 * @property {bigint | null} baseline
 * @property {bigint | null} baselineSamples
 * @property {Amounts | null} waits in a wall-clock profile, the part that is waiting
 */

export const LOW_BITS = 21;

/**
 * Whole numbers. Where their sum is too large for a double, each is split into its low bits and
 * the rest, and the two parts are summed apart.
 * @typedef {{low: Float64Array, high?: Float64Array}} Parts
 */

/** Computed lazily, since drawing needs no sample counts and hovering does. */
export class Column {
  /** @type {Parts | (() => Parts)} */
  #source;
  /** @type {Float64Array | null} */
  #values = null;
  /** @type {bigint | null} */
  #total = null;
  #addUp;

  /**
   * @param {Parts | (() => Parts)} source
   * @param {() => bigint} addUp gives the total
   */
  constructor(source, addUp = () => this.#join(sumAll)) {
    this.#source = source;
    this.#addUp = addUp;
  }

  /** The nearest doubles, which are good enough for geometry and for ranking. */
  get values() {
    return (this.#values ??= nearestDoubles(this.#parts));
  }

  /**
   * @param {Regrouping} regroup
   * @param {() => bigint} [addUp] a quicker way to the new total than adding every value
   */
  map(regroup, addUp) {
    return new Column(() => mapParts(this.#parts, regroup), addUp);
  }

  /**
   * A copy that `change` modifies in place. Allocation dominates the cost of a large column, so one
   * that has not been computed yet is computed directly into the copy.
   * @param {(values: Float64Array) => void} change
   */
  changed(change) {
    return new Column(() => {
      const source = this.#source;
      const copy = typeof source === 'function' ? source() : mapParts(source, (all) => all.slice());
      change(copy.low);
      if (copy.high) change(copy.high);
      return copy;
    });
  }

  /** @param {Indices} indices */
  sum(indices) {
    return this.#join((values) => sumAt(values, indices));
  }

  get total() {
    return (this.#total ??= this.#addUp());
  }

  get #parts() {
    if (typeof this.#source === 'function') this.#source = this.#source();
    return this.#source;
  }

  /** @param {(values: Float64Array) => number} add */
  #join(add) {
    const { low, high } = this.#parts;
    return (high ? BigInt(add(high)) << BigInt(LOW_BITS) : 0n) + BigInt(add(low));
  }
}

/**
 * @param {Parts} parts
 * @param {Regrouping} regroup
 * @returns {Parts}
 */
function mapParts({ low, high }, regroup) {
  return { low: regroup(low), high: high && regroup(high) };
}

/** @param {Parts} parts */
function nearestDoubles({ low, high }) {
  return high ? low.map((value, index) => value + high[index] * 2 ** LOW_BITS) : low;
}

/** The weight and sample columns of one set of rows: nodes, functions or timeline entries. */
export class Sums {
  /** @type {Sums | null} in a wall-clock profile, the part of each row that is waiting */
  waits = null;

  /**
   * @param {Column} weight
   * @param {Column | null} [samples]
   * @param {Column | null} [baseline]
   * @param {Column | null} [baselineSamples]
   */
  constructor(weight, samples, baseline, baselineSamples) {
    this.weight = weight;
    this.samples = samples;
    this.baseline = baseline;
    this.baselineSamples = baselineSamples;
  }

  /** @param {Regrouping} regroup */
  map(regroup) {
    return this.#derive((column) => column.map(regroup));
  }

  /** @param {(values: Float64Array) => void} change works in place, on a copy */
  changed(change) {
    return this.#derive((column) => column.changed(change));
  }

  /**
   * Adds each of `rows` to the row that `destination` names, in new sums of `size` rows.
   * @param {Indices} rows
   * @param {Int32Array} destination
   * @param {number} size
   */
  collect(rows, destination, size) {
    /** @type {Regrouping} */
    const scatter = (values) => {
      const collected = new Float64Array(size);
      for (let i = 0; i < rows.length; i++) collected[destination[rows[i]]] += values[rows[i]];
      return collected;
    };
    return this.#derive((column) => column.map(scatter, () => column.sum(rows)));
  }

  /** @param {Regrouping} keepWaits */
  withWaits(keepWaits) {
    const { weight, samples, baseline, baselineSamples } = this;
    const sums = new Sums(weight, samples, baseline, baselineSamples);
    sums.waits = this.map(keepWaits);
    return sums;
  }

  /** @param {Sums} before */
  against(before) {
    return new Sums(this.weight, this.samples, before.weight, before.samples);
  }

  /** @param {Indices} rows */
  sum(rows) {
    return this.#amounts((column) => column.sum(rows));
  }

  get totals() {
    return this.#amounts((column) => column.total);
  }

  /**
   * Whether a row has weight on either side.
   * @param {number} row
   */
  hasWeight(row) {
    return this.weight.values[row] > 0 || (this.baseline?.values[row] ?? 0) > 0;
  }

  /**
   * @param {(column: Column) => Column} make
   * @returns {Sums}
   */
  #derive(make) {
    const { weight, samples, baseline, baselineSamples } = this;
    const others = [samples, baseline, baselineSamples].map((column) => column && make(column));
    const sums = new Sums(make(weight), ...others);
    sums.waits = this.waits && this.waits.#derive(make);
    return sums;
  }

  /**
   * @param {(column: Column) => bigint} add
   * @returns {Amounts}
   */
  #amounts(add) {
    const { weight, samples, baseline, baselineSamples, waits } = this;
    return {
      weight: add(weight),
      baseline: baseline ? add(baseline) : null,
      get samples() {
        return samples ? add(samples) : null;
      },
      get baselineSamples() {
        return baselineSamples ? add(baselineSamples) : null;
      },
      get waits() {
        return waits && waits.#amounts(add);
      },
    };
  }
}

/** @typedef {{weight: bigint, samples: bigint | null, waits?: Side | null}} Side */

/**
 * The side before of a comparison.
 * @param {Amounts} amounts
 * @returns {Side}
 */
export function baselineOf({ baseline, baselineSamples, waits }) {
  return { weight: baseline ?? 0n, samples: baselineSamples, waits: waits && baselineOf(waits) };
}

/**
 * What is left without the waits.
 * @param {Side} side
 * @returns {Side}
 */
export function runningOf({ weight, samples, waits }) {
  return {
    weight: weight - (waits?.weight ?? 0n),
    samples: samples === null ? null : samples - (waits?.samples ?? 0n),
  };
}

/**
 * @param {Float64Array} values
 * @param {Indices} indices
 */
export function sumAt(values, indices) {
  let sum = 0;
  for (let i = 0; i < indices.length; i++) sum += values[indices[i]];
  return sum;
}

/** @param {Float64Array} values */
export function sumAll(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}
