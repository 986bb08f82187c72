// What the colours mean.

import { colorByChange, doubtColor, readTheme } from '../model/colors.js';
import { html, rampBar, setContent, swatch } from './dom.js';
import { comparesLatencies } from './emphasis.js';
import { indicesWhere } from '../model/numbers.js';
import { formatDuration, formatScale, groupDigits } from '../model/units.js';

/** @import { Comparison } from '../model/comparison.js' */
/** @import { Content } from './dom.js' */
/** @import { HeatMap } from '../model/heat-map.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { SelectionPair } from '../model/selection-pair.js' */
/** @import { TimeStrip } from '../model/time-strip.js' */

export class Legend {
  element = html('ul', { class: 'legend', 'aria-label': 'Legend' });

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  render() {
    const { comparison, settings, isFolded } = this.scene;
    const entries = comparison
      ? this.#changeEntries(comparison)
      : settings.keys.map(({ color, label }) => [swatch(color), label]);
    if (isFolded) entries.push(['Interpreter frames are folded']);
    setContent(
      this.element,
      entries.map((entry) => entry.length > 0 && html('li', {}, ...entry)),
    );
  }

  /**
   * @param {Comparison} comparison
   * @returns {Content[][]}
   */
  #changeEntries({ ramp, isTested }) {
    const { measure, state, pair } = this.scene;
    const theme = readTheme(this.element);
    const colorOf = colorByChange(ramp, theme);
    const showsDoubt = isTested && !state.noise && comparesLatencies(this.scene);
    const colors = ramp.map((_, i) => colorOf((2 * i) / (ramp.length - 1) - 1));
    return [
      ['less', rampBar(colors), `more ${measure} weight`],
      [swatch(colorOf(0)), isTested && !state.noise ? 'unchanged, or may be noise' : 'unchanged'],
      showsDoubt ? [swatch(doubtColor(ramp, theme, 1)), 'large, but too few to be sure'] : [],
      [html('b', {}, '+'), 'new'],
      [html('b', {}, '−'), html('span', { class: 'swatch hatched' }), 'removed'],
      // Two profiles have this in the header.
      pair ? [describePair(pair)] : [],
    ];
  }
}

/** @param {SelectionPair} pair */
function describePair(pair) {
  return describeScaling(pair) + (pair.model ? '' : '; significance is unknown');
}

/** @param {SelectionPair} pair */
function describeScaling({ durations, calls, scale }) {
  const scaled = `Before is scaled by ${formatScale(scale)}`;
  if (calls)
    return `${scaled} to compare per call, from ${calls.map(groupDigits).join(' to ')} calls`;
  const [before, after] = durations.map(formatDuration);
  return scale === 1
    ? `Both sides last ${after}, so neither is scaled`
    : `${scaled} for length of time, from ${before} to ${after}`;
}

/**
 * @param {HeatMap} map
 * @param {string[]} ramp
 */
export function heatLegend(map, ramp) {
  const { counts, shades } = map;
  const filled = indicesWhere(counts.length, (index) => counts[index] > 0);
  if (filled.length === 0) return [];
  filled.sort((a, b) => counts[a] - counts[b]);
  const [min, max] = [filled[0], filled[filled.length - 1]];
  // The fullest cells share the last shade.
  const darkest = counts[filled.find((index) => shades[index] === shades[max]) ?? max];
  const { runQueue } = map;
  return [
    ...(runQueue
      ? [swatch(runQueue.color), html('span', { class: 'key' }, 'only run-queue delays')]
      : []),
    groupDigits(counts[min]),
    rampBar(ramp.slice(shades[min], shades[max] + 1)),
    `${map.formatCount(darkest)}${darkest < counts[max] ? ' or more' : ''} in a cell`,
  ];
}

/**
 * The series of a strip, if it has two.
 * @param {TimeStrip} strip
 */
export function stripLegend({ isOfUnfreed, levels, split }) {
  if (split) {
    return [
      swatch('var(--strip)'),
      html('span', { class: 'key' }, 'running'),
      swatch(split.waitColor),
      'waiting',
    ];
  }
  if (!levels) return [];
  const bars = isOfUnfreed
    ? 'allocated then and never freed, which the graph shows'
    : 'what the graph shows';
  return [
    html('span', { class: 'swatch levels' }),
    html('span', { class: 'key' }, 'live at the time'),
    swatch('var(--strip)'),
    bars,
  ];
}
