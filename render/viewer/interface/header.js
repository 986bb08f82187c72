// What the profile is. None of it changes while the page is open.

import { PERCENTILES } from '../model/calls.js';
import { html, icon } from './dom.js';
import { formatDuration, formatInstant, groupDigits } from '../model/units.js';

/** @import { Scene } from '../layout/scene.js' */

/** @param {Scene} scene */
export function buildHeading({ settings: { title, subtitle } }) {
  return html('h1', {}, title, subtitle && html('small', {}, ` ${subtitle}`));
}

/** @param {Scene} scene */
export function buildFacts(scene) {
  const { command } = scene.profile;
  const facts = factsOf(scene)
    .filter(({ value }) => value)
    .map(({ label, value }) => html('li', {}, `${label} `, html('b', {}, value)));
  return html(
    'ul',
    { class: 'facts' },
    command && html('li', { class: 'command', title: command }, html('b', {}, command)),
    ...facts,
  );
}

/** @param {Scene} scene */
function factsOf(scene) {
  const { profile, units } = scene;
  return [
    { label: 'on', value: profile.host },
    { label: 'recorded', value: profile.clock?.span },
    { label: 'event', value: scene.hasStacks ? profile.event : '' },
    { label: 'duration', value: profile.duration ? formatDuration(profile.duration) : '' },
    ...(scene.hasStacks ? totalsOf(scene) : []),
    { label: 'period', value: units.period ? groupDigits(units.period) : '' },
    { label: 'times kept to', value: profile.bucket ? formatInstant(profile.bucket) : '' },
    ...latencyOf(scene),
    ...profile.facts,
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
  /**
   * @param {bigint} weight
   * @param {bigint | null} samples
   */
  const describe = (weight, samples) =>
    [units.amount(weight), units.samples(weight, samples, noun)].filter(Boolean).join(' in ');
  const total = describe(recorded.weight, recorded.samples);
  if (recorded.baseline === null) {
    return [{ label: profile.waits ? 'off CPU' : 'total', value: total }];
  }
  return [
    { label: 'before', value: describe(recorded.baseline, recorded.baselineSamples) },
    { label: 'after', value: total },
  ];
}

/** @param {Scene} scene */
export function buildNotes({ profile, settings }) {
  return html(
    'div',
    { class: 'notes' },
    ...profile.warnings.map((warning) => html('p', { class: 'warning' }, icon('warning'), warning)),
    settings.notes && html('p', {}, settings.notes),
  );
}
