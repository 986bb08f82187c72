// What the tooltip says about a box.

import { changeOf } from '../model/comparison.js';
import { html, placeNear, setContent, swatch } from './dom.js';
import { shortName } from '../layout/labels.js';
import { baselineOf, runningOf } from '../model/sums.js';
import { threadLabel } from '../model/threads.js';
import { formatScale, formatShare, formatSigned, groupDigits } from '../model/units.js';
import { waitLength } from '../model/waits.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Comparison, Measure } from '../model/comparison.js' */
/** @import { Content } from './dom.js' */
/** @import { Point } from './graph.js' */
/** @import { Amounts, Side } from '../model/sums.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Tile } from '../layout/tiles.js' */

/** Of a longer fold, the tooltip lists the two ends. */
const MAX_LISTED_FRAMES = 24;

export class Tooltip {
  element = html('div', { class: 'tooltip', role: 'tooltip', 'aria-live': 'polite', hidden: '' });
  /** @type {object | null} */
  #owner = null;
  /** @type {Content[]} */
  #content = [];

  /**
   * @param {object} owner
   * @param {Content[]} content
   * @param {Point} point
   */
  show(owner, content, point) {
    this.#owner = owner;
    if (content !== this.#content) setContent(this.element, content);
    this.#content = content;
    this.element.hidden = false;
    placeNear(this.element, point, 16);
  }

  /** @param {object} [owner] to hide only what it has shown */
  hide(owner) {
    if (!owner || owner === this.#owner) this.element.hidden = true;
  }
}

/**
 * @param {Tile} tile
 * @param {Scene} scene
 */
export function describeTile({ box, fold }, scene) {
  return fold ? describeFold(fold, scene) : describeBox(box, scene);
}

/**
 * @param {Box[]} fold
 * @param {Scene} scene
 * @returns {Content[]}
 */
function describeFold(fold, scene) {
  const { profile, comparison } = scene;
  const [box] = fold;
  /** @param {Box[]} boxes */
  const namesOf = (boxes) => boxes.map(({ frame }) => shortName(profile.frames[frame].name));
  const half = MAX_LISTED_FRAMES / 2;
  const left = fold.length - MAX_LISTED_FRAMES;
  const names =
    left > 1
      ? [
          ...namesOf(fold.slice(0, half)),
          `… ${groupDigits(left)} more`,
          ...namesOf(fold.slice(-half)),
        ]
      : namesOf(fold);
  const [total] = comparison ? comparisonRows(box, scene, comparison) : weightRows(box, scene);
  return [
    html('div', { class: 'name' }, `${groupDigits(fold.length)} frames`),
    html('ol', { class: 'fold' }, ...names.map((name) => html('li', {}, name))),
    html('table', {}, total),
    describeZoomShare(box, scene),
    describeTimes(box, scene),
    html('p', {}, 'Click or press Enter to unfold'),
  ];
}

/**
 * @param {Box} box
 * @param {Scene} scene
 * @returns {Content[]}
 */
function describeBox(box, scene) {
  const { profile, settings, comparison } = scene;
  const frame = profile.frames[box.frame];
  const link = settings.links.get(box.frame);
  const tags = [
    frame.kind !== 'native' && (frame.kind === 'JIT' ? 'interpreted or JIT' : frame.kind),
    frame.isUnnamed && 'unnamed',
    frame.isWaiting && 'waiting',
    scene.presence(box),
  ];
  const nameType = box.frame !== 0 && settings.nameType;

  return [
    html('div', { class: 'name' }, nameType && html('span', {}, `${nameType} `), frame.name),
    html(
      'div',
      { class: 'origin' },
      box.frame !== 0 && !comparison && swatch(frame.color),
      ...tags.map((tag) => tag && html('span', { class: 'tag' }, tag)),
      frame.module && html('span', { class: 'module' }, frame.module),
    ),
    link?.title && html('p', {}, link.title),
    html(
      'table',
      {},
      ...(comparison ? comparisonRows(box, scene, comparison) : weightRows(box, scene)),
    ),
    comparison &&
      scene.scale !== 1 &&
      html('p', {}, `Shares and changes take before × ${formatScale(scene.scale)}`),
    describeZoomShare(box, scene),
    describeTimes(box, scene),
    link?.href && html('p', {}, `Ctrl-click opens ${link.href}`),
  ];
}

/**
 * @param {string} heading
 * @param {string[]} cells
 */
export function detailRow(heading, ...cells) {
  return html('tr', {}, html('th', {}, heading), ...cells.map((cell) => html('td', {}, cell)));
}

/**
 * @param {Box} box
 * @param {Scene} scene
 */
function weightRows(box, { units, whole, noun }) {
  /**
   * @param {string} heading
   * @param {Side} side
   * @param {string} counted
   */
  const row = (heading, side, counted = noun) =>
    detailRow(
      heading,
      formatShare(side.weight, whole),
      units.amount(side.weight),
      units.counts(side, counted),
    );
  const self = box.layout.self(box);
  const total = box.layout.total(box);
  const { waits } = total;
  const isMixed = waits && waits.weight > 0n && waits.weight < total.weight;
  const split = isMixed ? [row('Running', runningOf(total)), row('Waiting', waits, 'wait')] : [];
  for (const part of split) part.classList.add('part');
  return [row('Total', total), ...split, self && row('Self', self)];
}

/**
 * @param {Box} box
 * @param {Scene} scene
 * @param {Comparison} comparison
 */
function comparisonRows(box, scene, comparison) {
  const { units, whole, noun, scale } = scene;
  /**
   * @param {string} heading
   * @param {Measure} measure
   * @param {Amounts} amounts
   */
  const rows = (heading, measure, amounts) => {
    const { weight } = amounts;
    const baseline = amounts.baseline ?? 0n;
    const { before, after } = scene.shares(amounts);
    const change = changeOf(amounts, scale);
    const verdict = comparison.isReal(box, measure) ? 'significant' : 'may be noise';
    const growth =
      change && baseline && weight
        ? ` ${change > 0 ? 'rose' : 'fell'} by ${formatShare(Math.abs(change), scale * Number(baseline))}`
        : '';
    return html(
      'tbody',
      {},
      html('tr', {}, html('th', { class: 'group', colspan: '4' }, heading, growth)),
      detailRow('Before', before, units.amount(baseline), units.counts(baselineOf(amounts), noun)),
      detailRow('After', after, units.amount(weight), units.counts(amounts, noun)),
      detailRow(
        'Change',
        formatSigned(change, (size) => formatShare(size, whole)),
        formatSigned(change, (size) => units.estimate(size)),
        comparison.isTested && change ? verdict : '',
      ),
    );
  };
  const self = box.layout.self(box);
  const hasSelf = self !== null && Boolean(self.weight || self.baseline);
  return [rows('Total', 'total', box.layout.total(box)), hasSelf && rows('Self', 'self', self)];
}

/**
 * The share of whichever box fills the graph's width, unless that is the whole profile.
 * @param {Box} box
 * @param {Scene} scene
 */
function describeZoomShare(box, scene) {
  const filling = scene.panes.find(({ layout }) => layout === box.layout)?.zoomed ?? box;
  const isWhole =
    filling.depth === 0 && filling.layout.total(filling).weight === scene.own.totals.weight;
  if (isWhole || box.depth <= filling.depth) return null;
  const name = filling.frame === 0 ? 'what is shown' : scene.profile.frames[filling.frame].name;
  return html('p', { class: 'zoom-share' }, `${formatShare(box.width, filling.width)} of ${name}`);
}

/**
 * @param {Box} box
 * @param {Scene} scene
 */
function describeTimes({ layout, members, depth }, scene) {
  const { profile, times } = scene;
  const { timeline } = profile;
  if (!scene.isChart || layout !== scene.layout || !timeline?.time.at(-1)) return null;
  if (members.length === 0) return null;
  let [from, to] = [Infinity, 0];
  for (const entry of members) {
    from = Math.min(from, timeline.time[entry]);
    to = Math.max(to, timeline.time[entry] + waitLength(profile, timeline, entry));
  }
  const { threads } = scene;
  const thread = depth > 0 && threads?.all[threads.indexOf[members[0]]];
  return html(
    'p',
    {},
    from === to ? `At ${times.instant(from)}` : `From ${times.period({ from, to })}`,
    thread && thread.id !== 0 && `, in ${threadLabel(thread)}`,
  );
}
