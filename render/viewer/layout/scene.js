// Values derived from the profile and the state, each computed lazily and cached.

import { Comparison } from '../model/comparison.js';
import { sumByFunction } from '../model/functions.js';
import { CalleeLayout } from './layout-callees.js';
import { CallerLayout } from './layout-callers.js';
import { TimelineLayout } from './layout-timeline.js';
import { Matches } from './matches.js';
import { Memo } from '../model/memo.js';
import { Pane } from './pane.js';
import { Scope } from './scope.js';
import { searchFunction, searchText } from '../model/search.js';
import { CallTree, foldShape, widthOf } from '../model/tree.js';
import { formatShare } from '../model/units.js';
import { countWaits } from '../model/waits.js';

/** @import { Box, Layout } from './box.js' */
/** @import { Measure } from '../model/comparison.js' */
/** @import { Amounts } from '../model/sums.js' */

export class Scene extends Scope {
  #memo = new Memo();

  /** What the baseline is multiplied by before it is compared. */
  get scale() {
    return (this.profile.diffResult ?? this.pair)?.scale ?? 1;
  }

  /**
   * The weight that 100% stands for. Filters do not change it, and both sides of a comparison
   * share it, so that shares can be compared.
   */
  get whole() {
    const { weight, baseline } = this.own.totals;
    if (baseline) return this.scale * Number(baseline);
    return this.#statedTotal > weight ? this.#statedTotal : weight;
  }

  /** `--total` in stored units, or 0. It does not apply to a selection. */
  get #statedTotal() {
    const { own, profile, settings } = this;
    return own === this.recorded ? settings.total / profile.quantum : 0;
  }

  /**
   * The shares of both sides. Outside a comparison `before` is empty.
   * @param {Amounts} amounts
   */
  shares({ weight, baseline }) {
    const { whole, scale } = this;
    return {
      before: baseline === null ? '' : formatShare(scale * Number(baseline), whole),
      after: formatShare(weight, whole),
    };
  }

  /** Whether the interpreter's frames are folded away. */
  get isFolded() {
    return this.profile.canFold && !this.state.native;
  }

  /** The nodes, with the frames that are shown for them. */
  get shape() {
    const { profile, isFolded } = this;
    return isFolded ? this.#memo.get('folded', [], () => foldShape(profile)) : profile.shape;
  }

  get tree() {
    const { own, profile, shape } = this;
    const { focus, ignore, hide, mergeThreads, foldRecursion, widths } = this.state;
    const filters = { focus, ignore, hide, mergeThreads, foldRecursion, widths };
    return this.#memo.get(
      'tree',
      [own, shape, JSON.stringify(filters)],
      () => new CallTree(profile, shape, own, this.scale, filters),
    );
  }

  /** @returns {Comparison | null} */
  get comparison() {
    const { profile, settings, pair, tree, scale } = this;
    return this.#memo.get('comparison', [tree], () => {
      const sides = profile.diffResult ?? pair;
      const ramp = profile.diffResult ? settings.ramp : settings.selectionRamp;
      return (
        sides && new Comparison(tree, { scale, model: sides.model, ramp }, () => this.functions)
      );
    });
  }

  /** @returns {Measure} */
  get measure() {
    return this.state.change === 'total' ? 'total' : 'self';
  }

  /** The order of the table. By default a comparison is ranked by the change that colours it. */
  get sort() {
    return this.state.sort || (this.comparison ? this.measure : 'self');
  }

  get canChart() {
    return this.timeline !== null && !this.own.baseline;
  }

  get isChart() {
    return this.state.chart && this.canChart;
  }

  /** Whether a lane is shown for each thread. Stacks that name no thread have none. */
  get hasLanes() {
    return this.isChart && this.isSelectable && Boolean(this.threads?.all.some(({ key }) => key));
  }

  /** @returns {Layout} */
  get layout() {
    const { tree, isChart, timeline } = this;
    const { reverse, order } = this.state;
    return this.#memo.get('layout', [tree, isChart, reverse, order], () => {
      if (isChart && timeline && this.threads) {
        const sums = countWaits(this.profile, timeline.sums, timeline.node);
        return new TimelineLayout(tree, { ...timeline, sums }, this.threads, reverse);
      }
      return reverse ? new CallerLayout(tree, order) : new CalleeLayout(tree, order);
    });
  }

  /** The graphs that are shown: the main one, or the callers and the callees. */
  get panes() {
    return this.butterfly?.panes ?? [this.mainPane];
  }

  get mainPane() {
    const { layout } = this;
    return this.#memo.get('mainPane', [layout], () => new Pane(this, 'main', layout));
  }

  get zoomed() {
    return this.mainPane.zoomed;
  }

  /** `--total` if it is wider than the profile, or else 0. */
  get statedSpan() {
    const stated = this.#statedTotal;
    return stated > widthOf(this.own.totals, this.state.widths, this.scale) ? stated : 0;
  }

  /** What the search box has found. */
  get textSearch() {
    const { tree } = this;
    const { search } = this.state;
    return this.#memo.get('text', [tree, search], () => (search ? searchText(tree, search) : null));
  }

  /**
   * What is highlighted: the function chosen in a comparison's table, or else the search box's
   * matches.
   */
  get search() {
    const { tree } = this;
    const { found } = this.state;
    const chosen = this.#memo.get('found', [tree, found], () =>
      searchFunction(tree, Number(found)),
    );
    return chosen ?? this.textSearch;
  }

  get matches() {
    const { search } = this;
    const layouts = this.panes.map(({ layout }) => layout);
    return this.#memo.get(
      'matches',
      [search, layouts[0]],
      () => search && new Matches(layouts, search),
    );
  }

  get functions() {
    const { tree } = this;
    return this.#memo.get('functions', [tree], () => sumByFunction(tree));
  }

  /** The picked function's callers and callees. */
  get butterfly() {
    const { tree } = this;
    const { picked, order } = this.state;
    return this.#memo.get('butterfly', [tree, picked, order], () => {
      const calls = searchFunction(tree, Number(picked))?.hits;
      if (!calls?.length) return null;
      const callees = new CalleeLayout(tree, order, calls);
      const callers = new Pane(this, 'callers', new CallerLayout(tree, order, calls));
      return { callees, panes: [callers, new Pane(this, 'callees', callees)] };
    });
  }

  /**
   * Whether a box is on one side only, unless it may just be too rare to be sampled on both.
   * @param {Box} box
   */
  presence(box) {
    const { comparison } = this;
    if (!comparison || box.frame === 0) return '';
    const { weight, baseline } = box.layout.total(box);
    const presence = weight === 0n ? 'removed' : baseline === 0n ? 'new' : '';
    return presence && comparison.shade(box, 'total', this.state.noise) ? presence : '';
  }
}
