// Stacks merged from the leaf. A box's members are the nodes at which its stacks end.

import { Box, placeSiblings, thinnestAt } from './box.js';
import { sumAt } from '../model/sums.js';
import { indicesWhere } from '../model/numbers.js';

/** @import { Layout } from './box.js' */
/** @import { Search } from '../model/search.js' */
/** @import { CallTree } from '../model/tree.js' */

/** @implements {Layout} */
export class CallerLayout {
  fromLeaf = true;

  /**
   * @param {CallTree} tree
   * @param {string} order
   * @param {number[]} [calls] to start from these nodes and all they call, not from every leaf
   */
  constructor(tree, order, calls) {
    this.tree = tree;
    this.order = order;
    this.sums = calls ? tree.total : tree.self;
    this.widths = calls ? tree.totalWidth : tree.selfWidths();
    this.startsAtLeaves = !calls;

    const members = calls ?? indicesWhere(tree.shape.size, (node) => tree.self.hasWeight(node));
    /** @type {Box} */
    this.root = new Box(this, null, calls ? tree.shape.frame[calls[0]] : 0, members, members);
    this.root.width = sumAt(this.widths, members);
  }

  /** @param {Box} box */
  expand(box) {
    const { tree } = this;
    const isFirstStep = this.startsAtLeaves && box.depth === 0;
    /** @type {Map<number, {members: number[], cursors: number[]}>} */
    const groups = new Map();

    for (let i = 0; i < box.members.length; i++) {
      const next = isFirstStep ? box.cursors[i] : tree.caller(box.cursors[i]);
      if (next === 0) continue;
      const group = groups.get(tree.shape.frame[next]);
      if (group) {
        group.members.push(box.members[i]);
        group.cursors.push(next);
      } else {
        groups.set(tree.shape.frame[next], { members: [box.members[i]], cursors: [next] });
      }
    }

    const children = [];
    for (const [frame, { members, cursors }] of groups) {
      const child = new Box(this, box, frame, members, cursors);
      child.width = sumAt(this.widths, members);
      if (child.width > 0) children.push(child);
    }
    return placeSiblings(children, box.start, tree.frames, this.order);
  }

  /** @param {Box} box */
  total(box) {
    return this.sums.sum(box.members);
  }

  /** @param {Box} box */
  self(box) {
    return this.startsAtLeaves && box.depth === 1 ? this.total(box) : null;
  }

  /** @param {Box} box */
  stacks(box) {
    return this.sums.collect(box.members, this.tree.host, this.tree.shape.size);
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

  /**
   * The node at which one of its stacks ended before any frame was hidden, and the box's own.
   * @param {Box} box
   */
  address({ members: [member], cursors: [cursor] }) {
    const { own, host, kept } = this.tree;
    /** @param {number} node */
    const endsAtMember = (node) =>
      host[node] === member && kept?.[node] !== 0 && own.hasWeight(node);
    let leaf = member;
    while (this.startsAtLeaves && !endsAtMember(leaf)) leaf++;
    return [leaf, cursor];
  }

  /**
   * @param {Box} box
   * @param {number[]} address
   */
  leadsTo({ members, cursors }, [leaf, node]) {
    return cursors[members.indexOf(this.tree.host[leaf])] >= node;
  }

  /**
   * @param {Box} box
   * @param {Search} search
   */
  #matched({ members, cursors }, { nearestAbove }) {
    return members.filter((_, i) => nearestAbove[cursors[i]] !== 0);
  }
}
