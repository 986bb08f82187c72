// What the profile is, and the button that shows what does not fit.

import { PERCENTILES } from '../model/calls.js';
import { button, html, icon } from './dom.js';
import { baselineOf } from '../model/sums.js';
import { formatCount, formatDuration, formatInstant, groupDigits } from '../model/units.js';

/** @import { Scene } from '../layout/scene.js' */

/** @param {Scene} scene */
export function buildHeading({ settings: { title, subtitle } }) {
  return html('h1', {}, title, subtitle && html('small', {}, ` ${subtitle}`));
}

/** @param {Scene} scene */
export function buildFacts(scene) {
  const facts = factsOf(scene)
    .filter(({ value }) => value)
    .map(({ label, value }) =>
      html(
        'li',
        label ? {} : { class: 'command', title: scene.profile.command },
        label && `${label} `,
        html('b', {}, value),
      ),
    );
  const list = html('ul', { class: 'facts' }, ...facts);
  return html('div', { class: 'about' }, list, buildFoldButton(scene.profile.warnings.length));
}

/**
 * The style sheet decides what is folded away at each size of the window. The count never is.
 * @param {number} warnings
 */
function buildFoldButton(warnings) {
  const count = formatCount(warnings, 'warning');
  const label = warnings ? `${count} and details` : 'Details';
  const toggle = () =>
    element.setAttribute(
      'aria-expanded',
      String(element.closest('header')?.classList.toggle('open')),
    );
  const element = button(
    {
      class: warnings ? 'fold warned' : 'fold',
      title: label,
      'aria-label': label,
      'aria-expanded': 'false',
    },
    toggle,
    ...(warnings
      ? [icon('warning'), String(warnings), html('span', {}, count.replace(/\S+/, ''))]
      : []),
    icon('down'),
  );
  return element;
}

/**
 * The most important come first, since the last may not fit.
 * @param {Scene} scene
 */
function factsOf(scene) {
  const { profile, units, settings } = scene;
  const others = profile.facts.filter(({ label }) => label !== 'filters');
  // Those of a comparison or a heat map are its scale, test or percentiles.
  const areResults = profile.diffResult || settings.heatmap;
  return [
    ...(scene.hasStacks ? totalsOf(scene) : []),
    ...profile.facts.filter(({ label }) => label === 'filters'),
    ...latencyOf(scene),
    { label: '', value: profile.command },
    ...(areResults ? others : []),
    { label: 'on', value: profile.host },
    { label: 'recorded', value: profile.clock?.span },
    { label: 'event', value: scene.hasStacks ? profile.event : '' },
    { label: 'duration', value: profile.duration ? formatDuration(profile.duration) : '' },
    { label: 'guessed period', value: units.period ? groupDigits(units.period) : '' },
    { label: 'times kept to', value: profile.bucket ? formatInstant(profile.bucket) : '' },
    ...(areResults ? [] : others),
  ];
}

/**
 * A latency map has its percentiles among the facts already.
 * @param {Scene} scene
 */
function latencyOf({ profile, settings, noun }) {
  const [all] = profile.latencies;
  if (!all) return [];
  const percentiles = PERCENTILES.map((label, i) => ({
    label,
    value: formatDuration(all.percentiles[i]),
  }));
  return [
    { label: 'calls', value: noun === 'call' ? '' : groupDigits(all.count) },
    ...(settings.heatmap?.isLatency ? [] : percentiles),
  ];
}

/** @param {Scene} scene */
function totalsOf({ profile, units, noun, recorded: { totals: recorded } }) {
  const total = units.describe(recorded, noun);
  if (recorded.baseline === null) {
    return [{ label: profile.waits ? 'off CPU' : 'total', value: total }];
  }
  return [
    { label: 'before', value: units.describe(baselineOf(recorded), noun) },
    { label: 'after', value: total },
  ];
}

/** @param {Scene} scene */
export function buildNotes({ profile, settings }) {
  return html(
    'div',
    { class: 'notes' },
    ...profile.warnings.map((warning) => html('p', { class: 'warning', title: warning }, warning)),
    settings.notes && html('p', {}, settings.notes),
  );
}
