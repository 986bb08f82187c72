// Stacks merged from the root: the ordinary flame graph. A box's members are nodes of the tree.

import { Box, placeSiblings, thinnestAt } from './box.js';
import { groupBy } from '../model/collections.js';
import { sumAt } from '../model/sums.js';

/** @import { Layout } from './box.js' */
/** @import { Search } from '../model/search.js' */
/** @import { CallTree } from '../model/tree.js' */

/** @implements {Layout} */
export class CalleeLayout {
  fromLeaf = false;

  /**
   * @param {CallTree} tree
   * @param {string} order
   * @param {number[]} roots the nodes to merge into the first box, none above another
   */
  constructor(tree, order, roots = [0]) {
    this.tree = tree;
    this.order = order;
    this.root = this.#merge(null, roots);
  }

  /** @param {Box} box */
  expand(box) {
    const { tree } = this;
    /** @type {number[]} */
    const callees = [];
    for (const node of box.members) tree.addCallees(node, callees);

    if (callees.length === 0) return [];
    const groups =
      callees.length > 1 ? groupBy(callees, (node) => tree.shape.frame[node]).values() : [callees];
    const children = [];
    for (const nodes of groups) {
      const child = this.#merge(box, nodes);
      if (child.width > 0) children.push(child);
    }
    return placeSiblings(children, box.start, tree.frames, this.order);
  }

  /** @param {Box} box */
  total(box) {
    return this.tree.total.sum(box.members);
  }

  /** @param {Box} box */
  self(box) {
    return this.tree.chargedSelf.sum(box.members);
  }

  /** @param {Box} box */
  stacks(box) {
    const { end } = this.tree.shape;
    return this.tree.self.map((values) => {
      const inside = new Float64Array(values.length);
      for (const node of box.members) inside.set(values.subarray(node, end[node]), node);
      return inside;
    });
  }

  /**
   * @param {Box} box
   * @param {Search} search
   */
  matchedWidth(box, search) {
    return sumAt(search.widthBeneath, box.members);
  }

  /**
   * @param {Box} box
   * @param {Search} search
   */
  thinnestMatch(box, search) {
    return thinnestAt(search.thinnestBeneath, box.members);
  }

  /** @param {Box} box */
  address(box) {
    return [box.members[0]];
  }

  /**
   * @param {Box} box
   * @param {number[]} address
   */
  leadsTo(box, [target]) {
    return box.members.some((node) => node <= target && target < this.tree.shape.end[node]);
  }

  /**
   * @param {Box | null} parent
   * @param {number[]} nodes
   * @returns {Box}
   */
  #merge(parent, nodes) {
    const box = new Box(this, parent, this.tree.shape.frame[nodes[0]], nodes);
    box.width = sumAt(this.tree.totalWidth, nodes);
    return box;
  }
}
