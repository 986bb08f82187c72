// Everything that follows from the profile and the state. Each part is worked out when first
// asked for, and again only once something that it depends on has changed.

import { locate } from './box.js';
import { colorByChange } from './colors.js';
import { markFrames } from './frames.js';
import { sumByFunction } from './functions.js';
import { HeatGrid } from './heat-grid.js';
import { CalleeLayout } from './layout-callees.js';
import { CallerLayout } from './layout-callers.js';
import { TimelineLayout } from './layout-timeline.js';
import { indicesWhere } from './numbers.js';
import { MatchTour, Search } from './search.js';
import { parseNumbers } from './state.js';
import { CallTree } from './tree.js';
import { Units } from './units.js';

/** @import { Layout } from './box.js' */
/** @import { Coloring } from './colors.js' */
/** @import { Profile } from './profile.js' */
/** @import { Settings } from './settings.js' */
/** @import { Store } from './state.js' */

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

export class Scene {
  #memo = new Memo();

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
    this.grid =
      settings.heatmap && profile.heat && new HeatGrid(profile, settings.heatmap, profile.heat);
    /** A heat map of bare times and values has none. */
    this.hasStacks = profile.shape.size > 1;
    /** What one entry of the timeline, or one count of the sample column, is. */
    this.noun = profile.waits || settings.heatmap?.isLatency ? 'wait' : 'sample';
    /** The whole profile's amounts, whatever is filtered. */
    this.recorded = profile.own.sum(
      indicesWhere(profile.shape.size, (node) => profile.own.holds(node)),
    );
  }

  get state() {
    return this.store.state;
  }

  /** The heat map's selected cells. */
  get selection() {
    const { cells } = this.state;
    return this.#memo.get(
      'selection',
      [cells],
      () => this.grid?.block(parseNumbers(cells)) ?? null,
    );
  }

  /** The entries of the timeline that are selected, which is all of them if no cell is. */
  get entries() {
    const { selection, grid } = this;
    return this.#memo.get('entries', [selection], () =>
      indicesWhere(
        this.profile.timeline?.size ?? 0,
        (entry) => !grid || !selection || grid.holds(selection, entry),
      ),
    );
  }

  get tree() {
    const { focus, ignore, hide, mergeThreads, foldRecursion, widths } = this.state;
    const filters = { focus, ignore, hide, mergeThreads, foldRecursion, widths };
    return this.#memo.get('tree', [this.selection, JSON.stringify(filters)], () => {
      const { own, timeline, shape } = this.profile;
      const selected =
        this.selection && timeline?.ledger.collect(this.entries, timeline.node, shape.size);
      return new CallTree(this.profile, selected ?? own, filters);
    });
  }

  get isChart() {
    return this.state.chart && this.profile.timeline !== null && !this.profile.change;
  }

  /** @returns {Layout} */
  get layout() {
    const { tree, isChart } = this;
    const { reverse, order } = this.state;
    const { timeline } = this.profile;
    return this.#memo.get('layout', [tree, isChart, reverse, order], () => {
      if (isChart && timeline) return new TimelineLayout(tree, timeline, this.entries, reverse);
      return reverse ? new CallerLayout(tree, order) : new CalleeLayout(tree, order);
    });
  }

  get zoomed() {
    const { layout } = this;
    const { zoom } = this.state;
    return this.#memo.get('zoomed', [layout, zoom], () => locate(layout, parseNumbers(zoom)));
  }

  /** What 100% stands for, on each side. Filters do not change it, so shares stay comparable. */
  get whole() {
    const { weight, baseline } = this.recorded;
    const stated = this.settings.total / Number(this.profile.step);
    return { weight: stated > Number(weight) ? stated : weight, baseline: baseline ?? 0n };
  }

  /** The weight that the graph's full width stands for. */
  get span() {
    const { zoomed, whole, recorded } = this;
    const isStated = zoomed.depth === 0 && whole.weight !== recorded.weight;
    return isStated ? Math.max(zoomed.width, Number(whole.weight)) : zoomed.width;
  }

  get search() {
    const { tree } = this;
    const { search } = this.state;
    return this.#memo.get('search', [tree, search], () =>
      search ? new Search(tree, search) : null,
    );
  }

  get tour() {
    const { layout, search } = this;
    return this.#memo.get('tour', [layout, search], () => search && new MatchTour(layout, search));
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
      const id = Number(picked);
      const calls = id
        ? tree.outermost(markFrames(tree.frames, (frame) => frame.functionId === id))
        : [];
      if (calls.length === 0) return null;
      return {
        callers: new CallerLayout(tree, order, calls),
        callees: new CalleeLayout(tree, order, calls),
      };
    });
  }

  /**
   * @param {Layout} layout
   * @returns {Coloring}
   */
  coloring(layout) {
    const { profile, tree } = this;
    const { change } = profile;
    if (!change) return (box) => profile.frames[box.frame].color;

    // Merged from the leaves, boxes hold whole stacks, whose change is their last frame's own.
    const isOfLeaves = layout.fromLeaf && layout.root.frame === 0;
    const mode =
      !isOfLeaves && (layout.fromLeaf || this.state.change === 'total') ? 'total' : 'self';
    return this.#memo.get(`${mode} colors`, [tree], () =>
      colorByChange(profile, tree, change[mode], this.settings.ramp, mode === 'total'),
    );
  }
}
