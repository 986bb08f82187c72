// The part of the recording that is shown: the selected times and the picked threads.

import { Stopwatch } from '../model/clock.js';
import { HeatMap } from '../model/heat-map.js';
import { Memo } from '../model/memo.js';
import { SelectionPair } from '../model/selection-pair.js';
import { parseNumbers } from '../model/state.js';
import { Threads } from '../model/threads.js';
import { TimeStrip } from '../model/time-strip.js';
import { sumByNode } from '../model/timeline.js';
import { Units } from '../model/units.js';
import { countWaits } from '../model/waits.js';

/** @import { Profile } from '../model/profile.js' */
/** @import { Settings } from '../model/settings.js' */
/** @import { Store } from '../model/state.js' */

export class Scope {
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
    this.recorded = countWaits(profile, profile.own);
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

  /** Finding them takes a pass over the timeline, so only what shows or picks them asks. */
  get threads() {
    const { profile } = this;
    const { timeline } = profile;
    return this.#memo.get('threads', [], () => timeline && new Threads(profile, timeline));
  }

  /** The threads that the graph is narrowed to, if any. */
  get pickedThreads() {
    const keys = this.isSelectable ? this.state.threads : [];
    return this.#memo.get('picked', [JSON.stringify(keys)], () =>
      keys.length ? (this.threads?.all.filter(({ key }) => keys.includes(key)) ?? []) : [],
    );
  }

  /** The timeline of the picked threads, or else of all. */
  get #pickedTimeline() {
    const { timeline } = this.profile;
    const picked = this.pickedThreads;
    return this.#memo.get('pickedTimeline', [picked], () =>
      timeline && picked.length && this.threads ? this.threads.select(timeline, picked) : timeline,
    );
  }

  /** The timeline, or as much of it as is picked and selected. */
  get timeline() {
    const timeline = this.#pickedTimeline;
    const block = this.selection ?? this.versus;
    return this.#memo.get('timeline', [timeline, block], () =>
      timeline && block && this.map ? this.map.select(timeline, block) : timeline,
    );
  }

  /** The two selections that are compared, if there are two. */
  get pair() {
    const { selection, versus, map, profile } = this;
    const timeline = this.#pickedTimeline;
    return this.#memo.get('pair', [timeline, selection, versus], () =>
      map && timeline && selection && versus
        ? new SelectionPair(profile, timeline, map, [versus, selection])
        : null,
    );
  }

  /** For each node, its own weight in what is picked and selected, before any filter. */
  get own() {
    const { timeline, pair, profile } = this;
    return this.#memo.get('own', [timeline, pair], () => {
      if (pair) return countWaits(profile, pair.own);
      return timeline && timeline !== profile.timeline
        ? countWaits(profile, sumByNode(timeline, profile.shape.size))
        : this.recorded;
    });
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
