// The flame chart: only neighbours in time are merged. A box's members are entries of the timeline.

import { Box, thinnestAt } from './box.js';
import { sumAt } from '../model/sums.js';
import { bisect } from '../model/numbers.js';

/** @import { Layout } from './box.js' */
/** @import { Timeline } from '../model/timeline.js' */
/** @import { Search } from '../model/search.js' */
/** @import { CallTree } from '../model/tree.js' */

/** @implements {Layout} */
export class TimelineLayout {
  /** @type {Map<number, number[]>} */
  #callees = new Map();

  /**
   * @param {CallTree} tree
   * @param {Timeline} timeline
   * @param {boolean} fromLeaf
   */
  constructor(tree, timeline, fromLeaf) {
    this.tree = tree;
    this.timeline = timeline;
    this.fromLeaf = fromLeaf;
    this.widths = timeline.sums.weight.values;
    /** For each entry, the node at which its stack ends. */
    this.leaf = timeline.node.map((node) => tree.host[node]);

    const members = timeline.entries.filter((entry) => tree.kept?.[timeline.node[entry]] !== 0);
    /** @type {Box} */
    this.root = new Box(this, null, 0, members, new Int32Array(members.length));
    this.root.width = sumAt(this.widths, members);
  }

  /** @param {Box} box */
  expand(box) {
    const { frame } = this.tree.shape;
    const { members } = box;
    const cursors = this.#advance(box);
    const children = [];

    let start = box.start;
    for (let first = 0, last = 0; first < members.length; first = last) {
      let width = 0;
      for (; last < members.length && frame[cursors[last]] === frame[cursors[first]]; last++) {
        width += this.widths[members[last]];
      }
      if (cursors[first] !== 0 && width > 0) {
        const run = members.slice(first, last);
        const child = new Box(this, box, frame[cursors[first]], run, cursors.slice(first, last));
        children.push(Object.assign(child, { start, width }));
      }
      start += width;
    }
    return children;
  }

  /** @param {Box} box */
  total(box) {
    return this.timeline.sums.sum(box.members);
  }

  /** @param {Box} box */
  self(box) {
    if (this.fromLeaf && box.depth !== 1) return null;
    const ending = box.members.filter((entry, i) => this.leaf[entry] === box.cursors[i]);
    return this.timeline.sums.sum(ending);
  }

  /** @param {Box} box */
  stacks(box) {
    return this.timeline.sums.collect(box.members, this.leaf, this.tree.shape.size);
  }

  /**
   * @param {Box} box
   * @param {Search} search
   */
  matchedWidth(box, search) {
    return sumAt(this.widths, this.#matched(box, search));
  }

  /**
   * @param {Box} box
   * @param {Search} search
   */
  thinnestMatch(box, search) {
    return thinnestAt(this.widths, this.#matched(box, search));
  }

  /** @param {Box} box */
  address(box) {
    return [box.members[0], box.cursors[0]];
  }

  /**
   * @param {Box} box
   * @param {number[]} address
   */
  leadsTo({ members, cursors }, [entry, node]) {
    if (entry < members[0]) return false;
    const cursor = cursors[bisect(members.length, (i) => members[i] >= entry)];
    const [caller, callee] = this.fromLeaf ? [node, cursor] : [cursor, node];
    return caller <= callee && callee < this.tree.shape.end[caller];
  }

  /**
   * @param {Box} box
   * @param {Search} search
   */
  #matched({ members, cursors }, { nearestAbove }) {
    return members.filter((entry, i) =>
      this.fromLeaf ? nearestAbove[cursors[i]] !== 0 : nearestAbove[this.leaf[entry]] >= cursors[i],
    );
  }

  /**
   * For each member, the next node along its stack, or 0 where the stack is at its end.
   * @param {Box} box
   */
  #advance({ members, cursors, depth }) {
    const { tree } = this;
    const next = [];
    let callee = 0;
    for (let i = 0; i < members.length; i++) {
      const leaf = this.leaf[members[i]];
      if (this.fromLeaf) {
        next.push(depth === 0 ? leaf : tree.caller(cursors[i]));
      } else if (leaf === cursors[i]) {
        next.push(0);
      } else {
        const isSameCall = callee !== 0 && callee <= leaf && leaf < tree.shape.end[callee];
        if (!isSameCall) callee = this.#calleeToward(cursors[i], leaf);
        next.push(callee);
      }
    }
    return next;
  }

  /**
   * @param {number} node
   * @param {number} leaf beneath `node`
   */
  #calleeToward(node, leaf) {
    const callees = this.#callees.get(node) ?? this.tree.addCallees(node, []);
    this.#callees.set(node, callees);
    return callees[bisect(callees.length, (i) => callees[i] > leaf) - 1];
  }
}
