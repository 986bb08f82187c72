// Values derived from the profile and the state, each computed lazily and cached.

import { Stopwatch } from '../model/clock.js';
import { Comparison } from '../model/comparison.js';
import { sumByFunction } from '../model/functions.js';
import { HeatMap } from '../model/heat-map.js';
import { CalleeLayout } from './layout-callees.js';
import { CallerLayout } from './layout-callers.js';
import { TimelineLayout } from './layout-timeline.js';
import { Matches } from './matches.js';
import { Memo } from '../model/memo.js';
import { Pane } from './pane.js';
import { countWaitsOnce } from '../model/run-queue.js';
import { searchFunction, searchText } from '../model/search.js';
import { SelectionPair } from '../model/selection-pair.js';
import { parseNumbers } from '../model/state.js';
import { TimeStrip } from '../model/time-strip.js';
import { sumByNode } from '../model/timeline.js';
import { CallTree, foldShape, widthOf } from '../model/tree.js';
import { formatShare, Units } from '../model/units.js';

/** @import { Box, Layout } from './box.js' */
/** @import { Measure } from '../model/comparison.js' */
/** @import { Amounts } from '../model/sums.js' */
/** @import { Profile } from '../model/profile.js' */
/** @import { Settings } from '../model/settings.js' */
/** @import { Store } from '../model/state.js' */

export class Scene {
  #memo = new Memo();
  #stopwatch = new Stopwatch();

  /**
   * @param {Profile} profile
   * @param {Settings} settings
   * @param {Store} store
   */
  constructor(profile, settings, store) {
    this.profile = profile;
    this.settings = settings;
    this.store = store;
    this.units = new Units(profile, settings);
    /** A heat map of bare times and values has none. */
    this.hasStacks = profile.shape.size > 1;
    /** What one entry of the timeline, or one count of the sample column, is. */
    this.noun = this.hasStacks ? profile.noun : 'event';
    /** For each node, its own weight in the whole profile. */
    this.recorded = countWaitsOnce(profile, profile.own);
    this.map = this.#chooseMap();
    this.isSelectable = this.map !== null && profile.timeline !== null;
  }

  get state() {
    return this.store.state;
  }

  /** How times are labelled. */
  get times() {
    return (this.state.clock && this.profile.clock) || this.#stopwatch;
  }

  /** The selected cells of the map. */
  get selection() {
    return this.#block('cells');
  }

  /** The cells that the selection is compared with. */
  get versus() {
    return this.#block('versus');
  }

  /** The timeline, or as much of it as is selected. */
  get timeline() {
    const { timeline } = this.profile;
    const block = this.selection ?? this.versus;
    return this.#memo.get('timeline', [block], () =>
      timeline && block && this.map ? this.map.select(timeline, block) : timeline,
    );
  }

  /** The two selections that are compared, if there are two. */
  get pair() {
    const { selection, versus, map, profile } = this;
    const { timeline } = profile;
    return this.#memo.get('pair', [selection, versus], () =>
      map && timeline && selection && versus
        ? new SelectionPair(profile, timeline, map, [versus, selection])
        : null,
    );
  }

  /** For each node, its own weight in what is selected, before any filter. */
  get own() {
    const { selection, versus, pair, profile } = this;
    return this.#memo.get('own', [selection, versus], () => {
      if (pair) return countWaitsOnce(profile, pair.own);
      const timeline = (selection ?? versus) && this.timeline;
      return timeline
        ? countWaitsOnce(profile, sumByNode(timeline, profile.shape.size))
        : this.recorded;
    });
  }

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

  /** @returns {Layout} */
  get layout() {
    const { tree, isChart, timeline } = this;
    const { reverse, order } = this.state;
    return this.#memo.get('layout', [tree, isChart, reverse, order], () => {
      if (isChart && timeline) {
        const sums = countWaitsOnce(this.profile, timeline.sums, timeline.node);
        return new TimelineLayout(tree, { ...timeline, sums }, reverse);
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

  #chooseMap() {
    const { profile, settings } = this;
    const { heat, timeline } = profile;
    if (settings.heatmap && heat) return new HeatMap(profile, settings.heatmap, heat, this.noun);
    const isTimed = timeline && timeline.time.at(-1) && !profile.diffResult;
    return isTimed || profile.levels ? new TimeStrip(profile, timeline, this.units) : null;
  }

  /** @param {'cells' | 'versus'} field */
  #block(field) {
    const corners = this.isSelectable ? this.state[field] : '';
    return this.#memo.get(
      field,
      [corners],
      () => this.map?.grid.block(parseNumbers(corners)) ?? null,
    );
  }
}
