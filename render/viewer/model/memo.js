/** Remembers named results for as long as their inputs stay the same. */
export class Memo {
  /** @type {Map<string, {inputs: unknown[], result: unknown}>} */
  #entries = new Map();

  /**
   * @template Result
   * @param {string} name
   * @param {unknown[]} inputs
   * @param {() => Result} compute
   */
  get(name, inputs, compute) {
    let entry = this.#entries.get(name);
    if (!entry?.inputs.every((input, i) => input === inputs[i])) {
      entry = { inputs, result: compute() };
      this.#entries.set(name, entry);
    }
    return /** @type {Result} */ (entry.result);
  }
}
