// Writes the stacks in view as an SVG of their own, with this file's viewer.

import { setAttributes, svg } from './dom.js';
import { excerptSections } from '../model/excerpt.js';
import { childrenNamed, PROFILE_NAMESPACE } from '../model/profile.js';
import { packSection } from '../model/section.js';
import { drawStill, serialize } from './still.js';
import { threadLabel } from '../model/threads.js';

/** @import { Scene } from '../layout/scene.js' */
/** @import { Sums } from '../model/sums.js' */
/** @import { Viewer } from './viewer.js' */

/** The attributes that also hold for a part of the profile, without its times or runs. */
const KEPT_OF_PROFILE = /^(unit|decimals|step|sample-weight|event|command|host|waits|wait-kinds)$/;
const KEPT_OF_VIEW = /title|name|font|^(factor|frame-height|background)$/;

/**
 * @param {Viewer} viewer
 * @param {Sums} stacks
 */
export async function writeSvg({ scene, element }, stacks) {
  const { offsetWidth: width, offsetHeight: height } = element;
  const [profile, still] = await Promise.all([buildProfile(scene, stacks), drawStill(element)]);
  /** @param {string[]} names */
  const copies = (...names) =>
    names
      .flatMap((name) => childrenNamed(document.documentElement, name))
      .map((each) => /** @type {Element} */ (each.cloneNode(true)));
  const root = svg(
    'svg',
    { width, height, viewBox: `0 0 ${width} ${height}` },
    ...copies('title', 'desc'),
    svg('metadata', {}, profile),
    ...copies('style', 'script').filter(({ id }) => id !== 'unpacked-viewer'),
    svg('g', { id: 'picture' }, svg('image', { width, height, href: still.toDataURL() })),
  );
  return new Blob([serialize(root)], { type: 'image/svg+xml' });
}

/**
 * @param {Scene} scene
 * @param {Sums} stacks
 */
async function buildProfile(scene, stacks) {
  const { tree, state, comparison, scale } = scene;
  const [source] = document.getElementsByTagNameNS(PROFILE_NAMESPACE, 'profile');
  const [oldView] = childrenNamed(source, 'view');
  const profile = profileElement('profile', {
    ...attributesOf(source, KEPT_OF_PROFILE),
    ...(comparison ? { version: 2, scale } : { version: 1 }),
  });
  const view = profileElement('view', {
    ...attributesOf(oldView, KEPT_OF_VIEW),
    icicle: Number(state.icicle),
    reverse: Number(state.reverse),
    ...(comparison && {
      widths: state.widths,
      change: state.change,
      ramp: comparison.ramp.join(' '),
    }),
  });
  view.append(...childrenNamed(oldView, 'key').map((key) => key.cloneNode()));
  profile.append(...childrenNamed(source, 'warning').map((warning) => warning.cloneNode(true)));
  const facts = {
    filters: describeFilters(scene),
    'interpreter frames': scene.isFolded && 'folded',
  };
  for (const [label, value] of Object.entries(facts)) {
    if (value) profile.append(profileElement('fact', { label, value }));
  }
  for (const [name, values] of Object.entries(await excerptSections(source, tree, stacks))) {
    if (values)
      profile.appendChild(profileElement('section', { name })).append(await packSection(values));
  }
  profile.append(view);
  return profile;
}

/**
 * What was left out, by this view and before it.
 * @param {Scene} scene
 */
function describeFilters(scene) {
  const { profile, state, map, versus, selection, times, butterfly, zoomed } = scene;
  const { frame } = butterfly?.callees.root ?? zoomed;
  return [
    profile.facts.find(({ label }) => label === 'filters')?.value,
    [versus, selection]
      .flatMap((block) => (block && map?.describe(block, times).join(', ')) || [])
      .join(' against '),
    ...scene.pickedThreads.map((thread) => `thread ${threadLabel(thread)}`),
    .../** @type {const} */ (['focus', 'ignore', 'hide']).flatMap((field) =>
      state[field].map((name) => `${field} ${name}`),
    ),
    frame && `through ${profile.frames[frame].name}`,
  ]
    .filter(Boolean)
    .join('; ');
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function profileElement(name, attributes) {
  const element = document.createElementNS(PROFILE_NAMESPACE, name);
  setAttributes(element, attributes);
  return element;
}

/**
 * @param {Element} element
 * @param {RegExp} names
 */
function attributesOf({ attributes }, names) {
  const kept = [...attributes].filter(({ name }) => names.test(name));
  return Object.fromEntries(kept.map(({ name, value }) => [name, value]));
}
