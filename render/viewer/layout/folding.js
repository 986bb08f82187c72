// Finds the runs of frames that only lead to the next, and are drawn as one row.

/** @import { Box } from './box.js' */
/** @import { Scene } from './scene.js' */

const MIN_RUN_LENGTH = 3;

export class Folding {
  #scene;
  #frames;
  #marks;
  #comparison;
  #kept;

  /**
   * @param {Scene} scene
   * @param {Set<Box | null>} kept boxes that keep their rows, as the search's matches do
   */
  constructor(scene, kept) {
    this.#scene = scene;
    this.#frames = scene.profile.frames;
    this.#marks = scene.search?.marks;
    this.#comparison = scene.comparison;
    this.#kept = kept;
  }

  /**
   * The run that begins with a box, if it is long enough to be folded.
   * @param {Box} first
   */
  runFrom(first) {
    if (!this.#canFold(first)) return null;
    const run = [first];
    for (let [box] = first.children; this.#canFold(box); box = box.children[0]) run.push(box);
    return run.length >= MIN_RUN_LENGTH ? run : null;
  }

  /** @param {Box} box */
  #canFold(box) {
    if (!box.onlyLeadsOn || this.#frames[box.frame].kind === 'thread') return false;
    if (this.#marks?.[box.frame] || this.#kept.has(box)) return false;
    if (!this.#comparison) return true;
    const scene = this.#scene;
    return !this.#comparison.shade(box, 'self', scene.state.noise) && !scene.presence(box);
  }
}
