// The flame chart: thread follows thread, and only neighbours in time are merged. A box's members
// are entries of the timeline.

import { Box, thinnestAt } from './box.js';
import { sumAt } from '../model/sums.js';
import { bisect, sequence } from '../model/numbers.js';

/** @import { Layout } from './box.js' */
/** @import { Frame } from '../model/frames.js' */
/** @import { Threads } from '../model/threads.js' */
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
   * @param {Threads} threads
   * @param {boolean} fromLeaf
   */
  constructor(tree, timeline, threads, fromLeaf) {
    this.tree = tree;
    this.timeline = timeline;
    this.threads = threads;
    this.twins = findTwins(tree.frames);
    this.fromLeaf = fromLeaf;
    this.widths = timeline.sums.weight.values;
    /** For each entry, the node at which its stack ends. */
    this.leaf = timeline.node.map((node) => tree.host[node]);

    const kept = timeline.entries.filter((entry) => tree.kept?.[timeline.node[entry]] !== 0);
    const members = threads.group(kept);
    /** @type {Box} */
    this.root = new Box(this, null, 0, members, new Int32Array(members.length));
    this.root.width = sumAt(this.widths, members);
  }

  /** @param {Box} box */
  expand(box) {
    const { frame } = this.tree.shape;
    const { members } = box;
    const cursors = this.#advance(box);
    const { twins, threads, tree } = this;
    const children = [];
    /** @type {(a: number, b: number) => boolean} */
    const merge = (a, b) =>
      twins[frame[cursors[a]]] === twins[frame[cursors[b]]] &&
      threads.indexOf[members[a]] === threads.indexOf[members[b]];

    let start = box.start;
    for (let first = 0, last = 0; first < members.length; first = last) {
      let width = 0;
      // A box is drawn as waiting only if all of it is.
      let shown = frame[cursors[first]];
      for (; last < members.length && merge(first, last); last++) {
        if (tree.frames[shown].isWaiting) shown = frame[cursors[last]];
        width += this.widths[members[last]];
      }
      if (cursors[first] !== 0 && width > 0) {
        const run = members.slice(first, last);
        const child = new Box(this, box, shown, run, cursors.slice(first, last));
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
    const { threads } = this;
    if (threads.compare(entry, members[0]) < 0) return false;
    const cursor = cursors[bisect(members.length, (i) => threads.compare(members[i], entry) >= 0)];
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

/**
 * For each frame, one that stands for all that differ from it only in being part of a wait.
 * @param {Frame[]} frames
 */
function findTwins(frames) {
  if (!frames.some(({ isWaiting }) => isWaiting)) return sequence(frames.length);
  /** @type {Map<string, number>} */
  const firsts = new Map();
  return Int32Array.from(frames, ({ functionId, kind, name }, id) => {
    const identity = id === 0 ? '' : `${kind} ${functionId} ${name}`;
    if (!firsts.has(identity)) firsts.set(identity, id);
    return firsts.get(identity) ?? id;
  });
}
