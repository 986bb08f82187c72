// Finds room for labels near their boxes, under the rules of render/picture/callout_space.c.
//
// `y` is the distance from the root's edge, so a flame and an icicle are laid out alike.

import { clamp } from '../model/numbers.js';

/** @import { Point } from '../interface/graph.js' */

/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */
/** @typedef {{left: number, right: number, isChange: boolean}} Obstacle */
/** @typedef {{anchor: Point, width: number, height: number}} LabelRequest */
/** @typedef {{anchor: Point, end: Point, label: Rectangle}} Callout its leader ends at `end` */

const CELL_WIDTH = 3;
const CELL_UNCHANGED = 1;
const CELL_CHANGED = 2;
/** Labels may cover grey hairlines at no cost. */
const MIN_OBSTACLE_WIDTH = 2;
/** So that the leader shows. */
const ANCHOR_CLEARANCE = 6;
const CALLOUT_GAP = 3;
/** Costs are in pixels of leader. This is for each row that a label covers with its whole width. */
const COVERING_COST = 80;
const CROSSING_COST = 200;

export class CalloutSpace {
  /** @type {Uint8Array[]} by row: what a label would cover */
  #cells = [];
  /** @type {Point[]} */
  #anchors = [];
  /** @type {Callout[]} */
  #placed = [];

  /**
   * @param {Rectangle} view the part of the graph that labels must stay in
   * @param {number} rowHeight
   * @param {(row: number) => Obstacle[]} obstaclesIn asked only for the rows near a label
   */
  constructor(view, rowHeight, obstaclesIn) {
    this.view = view;
    this.rowHeight = rowHeight;
    this.obstaclesIn = obstaclesIn;
  }

  /**
   * A label prefers free space, and never covers a change or another label, so it may get null.
   * @param {LabelRequest[]} requests the most important first
   */
  place(requests) {
    this.#anchors = requests.map(({ anchor }) => anchor);
    return requests.map((request) => {
      const callout = this.#findPlace(request);
      if (callout) this.#placed.push(callout);
      return callout;
    });
  }

  /** @param {LabelRequest} request */
  #findPlace({ anchor, width, height }) {
    let best = null;
    let bestCost = Infinity;
    for (const y of this.#levels(anchor, height)) {
      const endY = clamp(anchor.y, y, y + height);
      if (Math.abs(endY - anchor.y) >= bestCost) continue;
      for (let x = 0; x + width <= this.view.width; x += CELL_WIDTH) {
        const end = { x: clamp(anchor.x, x, x + width), y: endY };
        const trial = { anchor, end, label: { x, y, width, height } };
        let cost = leaderCost(trial);
        if (cost < bestCost) cost += this.#coveringCost(trial.label) + this.#conflictCost(trial);
        if (cost < bestCost) [best, bestCost] = [trial, cost];
      }
    }
    return best;
  }

  /**
   * The values of `y` to try, outwards from the anchor's row by half rows.
   * @param {Point} anchor
   * @param {number} height of the label
   */
  #levels(anchor, height) {
    const { view, rowHeight } = this;
    const inRow = (Math.floor(anchor.y / rowHeight) + 0.5) * rowHeight - height / 2;
    const step = Math.max(rowHeight, height) / 2;
    const levels = [inRow];
    for (let shift = step; shift < view.height; shift += step)
      levels.push(inRow + shift, inRow - shift);
    return levels.filter((y) => y >= view.y && y + height <= view.y + view.height);
  }

  /** @param {Rectangle} label */
  #coveringCost({ x, y, width, height }) {
    const [first, end] = [x / CELL_WIDTH, Math.ceil((x + width) / CELL_WIDTH)];
    let covered = 0;
    for (let row = Math.floor(y / this.rowHeight); row * this.rowHeight < y + height; row++) {
      const cells = (this.#cells[row] ??= this.#fillRow(row));
      for (let i = first; i < end; i++) {
        if (cells[i] === CELL_CHANGED) return Infinity;
        if (cells[i] === CELL_UNCHANGED) covered++;
      }
    }
    return (COVERING_COST * covered) / (end - first);
  }

  /** @param {number} row */
  #fillRow(row) {
    const cells = new Uint8Array(Math.ceil(this.view.width / CELL_WIDTH));
    for (const { left, right, isChange } of this.obstaclesIn(row)) {
      if (!isChange && right - left < MIN_OBSTACLE_WIDTH) continue;
      for (let i = Math.floor(left / CELL_WIDTH); i < right / CELL_WIDTH; i++) {
        if (cells[i] !== CELL_CHANGED) cells[i] = isChange ? CELL_CHANGED : CELL_UNCHANGED;
      }
    }
    return cells;
  }

  /** @param {Callout} trial */
  #conflictCost(trial) {
    let crossings = 0;
    for (const anchor of this.#anchors) {
      if (collide(trial.label, around(anchor, ANCHOR_CLEARANCE))) return Infinity;
      if (anchor !== trial.anchor && leaderCrosses(trial, around(anchor, CALLOUT_GAP))) crossings++;
    }
    for (const other of this.#placed) {
      if (collide(trial.label, other.label)) return Infinity;
      if (leaderCrosses(trial, other.label)) crossings++;
      if (leaderCrosses(other, trial.label)) crossings++;
    }
    return CROSSING_COST * crossings;
  }
}

/**
 * A slanted leader costs more, as it crosses other stacks. Among equals, a centred label wins.
 * @param {Callout} callout
 */
function leaderCost({ anchor, end, label }) {
  const offCentre = Math.abs(label.x + label.width / 2 - anchor.x);
  return Math.hypot(1.5 * (end.x - anchor.x), end.y - anchor.y) + offCentre / 50;
}

/**
 * @param {Point} point
 * @param {number} margin
 */
function around({ x, y }, margin) {
  return { x: x - margin, y: y - margin, width: 2 * margin, height: 2 * margin };
}

/**
 * Labels may be in neighbouring rows, as boxes are, but need a gap side by side.
 * @param {Rectangle} a
 * @param {Rectangle} b
 */
function collide(a, b) {
  return (
    a.x < b.x + b.width + CALLOUT_GAP &&
    b.x < a.x + a.width + CALLOUT_GAP &&
    a.y < b.y + b.height &&
    b.y < a.y + a.height
  );
}

/**
 * It does if its bounds reach the area, and the area has corners on both sides of it.
 * @param {Callout} callout
 * @param {Rectangle} area
 */
function leaderCrosses({ anchor, end }, area) {
  const [dx, dy] = [end.x - anchor.x, end.y - anchor.y];
  const [width, height] = [Math.abs(dx), Math.abs(dy)];
  const bounds = { x: Math.min(anchor.x, end.x), y: Math.min(anchor.y, end.y), width, height };
  const side =
    dx * (area.y + area.height / 2 - anchor.y) - dy * (area.x + area.width / 2 - anchor.x);
  return collide(bounds, area) && 2 * Math.abs(side) <= area.width * height + area.height * width;
}
