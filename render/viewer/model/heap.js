/**
 * A priority queue, as a binary heap.
 * @template Item
 */
export class Heap {
  /** @type {Item[]} */
  #items = [];
  #compare;

  /** @param {(a: Item, b: Item) => number} compare negative if `a` is to be taken first */
  constructor(compare) {
    this.#compare = compare;
  }

  get isEmpty() {
    return this.#items.length === 0;
  }

  /** @param {Item} item */
  add(item) {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && this.#compare(item, items[(at - 1) >> 1]) < 0; at = (at - 1) >> 1) {
      items[at] = items[(at - 1) >> 1];
    }
    items[at] = item;
  }

  /** Removes the first item, of which there must be one. */
  take() {
    const items = this.#items;
    const [first, last] = [items[0], items[items.length - 1]];
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.#compare(items[child + 1], items[child]) < 0) child++;
      if (this.#compare(items[child], last) >= 0) break;
      items[at] = items[child];
    }
    items[at] = last;
    items.pop();
    return first;
  }
}
