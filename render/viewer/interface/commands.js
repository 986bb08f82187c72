// Everything that a key does, declared once. The toolbar, the menu and the help follow from here.

import { copyText, openLink, saveCommands } from './export.js';
import { showHelp } from './help.js';
import { keepSelection } from './selection.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { State } from '../model/state.js' */
/** @import { Viewer } from './viewer.js' */

/**
 * A choice between values of one field of the state. Its key steps to the next.
 * @typedef {object} Switch
 * @property {string} key
 * @property {keyof State} field
 * @property {string} label
 * @property {string} [caption] shown before the choices
 * @property {Record<string, string | boolean>} [choices] by label; without them it is on or off
 * @property {Partial<State>} [implies] what else changes with it
 * @property {(scene: Scene) => boolean} [applies]
 */

/** @type {Switch[]} */
const SWITCHES = [
  {
    key: 'w',
    field: 'widths',
    label: 'Widths from before, after or both',
    caption: 'Widths',
    choices: { Before: 'before', After: 'after', Both: 'both' },
    applies: ({ comparison }) => comparison !== null,
  },
  {
    key: 'e',
    field: 'change',
    label: 'Colour and rank by self or total change',
    caption: 'Change',
    choices: { Self: 'self', Total: 'total' },
    implies: { sort: '' },
    applies: ({ comparison }) => comparison !== null,
  },
  {
    key: 'z',
    field: 'noise',
    label: 'Show noise',
    applies: ({ comparison }) => Boolean(comparison?.isTested),
  },
  { key: 'i', field: 'icicle', label: 'Flame or icicle', choices: { Flame: false, Icicle: true } },
  {
    key: 'g',
    field: 'chart',
    label: 'Merged stacks or a timeline',
    choices: { Merged: false, Timeline: true },
    applies: (scene) => scene.canChart,
  },
  {
    key: 'o',
    field: 'order',
    label: 'Order by name or weight',
    choices: { 'By name': 'name', 'By weight': 'weight' },
    applies: (scene) => !scene.isChart,
  },
  { key: 'r', field: 'reverse', label: 'Callers first' },
  { key: 'm', field: 'mergeThreads', label: 'Merge threads' },
  { key: 'u', field: 'foldRecursion', label: 'Fold recursion' },
  { key: 'p', field: 'unfolded', label: 'Unfold runs' },
  {
    key: 'I',
    field: 'native',
    label: 'Interpreter frames',
    applies: ({ profile }) => profile.canFold,
  },
  {
    key: 'T',
    field: 'clock',
    label: 'Time of day',
    applies: ({ profile, map }) => profile.clock !== null && map !== null,
  },
];

/** @param {Scene} scene */
export function switchesFor(scene) {
  return SWITCHES.filter(({ applies }) => scene.hasStacks && (applies?.(scene) ?? true));
}

/**
 * @param {Scene} scene
 * @param {Switch} control
 * @param {string | boolean} [value] the next choice, if not given
 */
export function setSwitch({ state, store }, { field, choices, implies }, value) {
  const values = choices ? Object.values(choices) : [false, true];
  value ??= values[(values.findIndex((each) => each === state[field]) + 1) % values.length];
  if (value !== state[field]) store.update({ [field]: value, ...implies });
}

/**
 * @typedef {object} FrameCommand
 * @property {string} key
 * @property {string} label
 * @property {(viewer: Viewer, box: Box) => void} run
 * @property {(scene: Scene, box: Box) => boolean} [applies] besides not being the root
 */

/** @type {FrameCommand[]} */
export const FRAME_COMMANDS = [
  {
    key: 'b',
    label: 'Show its callers and callees',
    run: (viewer, box) => viewer.pick(box.frame),
    applies: ({ profile }, box) => profile.frames[box.frame].functionId !== 0,
  },
  { key: 'f', label: 'Focus on stacks through it', run: addFilter('focus') },
  { key: 'x', label: 'Ignore stacks through it', run: addFilter('ignore') },
  { key: 'h', label: 'Hide it from every stack', run: addFilter('hide') },
  {
    key: 'c',
    label: 'Copy the name',
    run: ({ scene, overlay }, box) =>
      copyText(overlay, 'name', scene.profile.frames[box.frame].name),
  },
  {
    key: 'C',
    label: 'Copy the stack',
    run: ({ scene, overlay }, box) => copyText(overlay, 'stack', stackText(scene, box)),
  },
  {
    key: 'l',
    label: 'Open its link',
    run: ({ scene }, box) => openLink(scene.settings.links.get(box.frame)),
    applies: ({ settings }, box) => Boolean(settings.links.get(box.frame)?.href),
  },
];

/**
 * @param {Scene} scene
 * @param {Box} box
 */
export function frameCommandsFor(scene, box) {
  return FRAME_COMMANDS.filter(({ applies }) => box.frame !== 0 && (applies?.(scene, box) ?? true));
}

/**
 * @param {'focus' | 'ignore' | 'hide'} field
 * @returns {FrameCommand['run']}
 */
function addFilter(field) {
  return ({ scene: { profile, state, store } }, box) =>
    store.update({ [field]: [...new Set([...state[field], profile.frames[box.frame].name])] });
}

/**
 * One frame on each line, callers first.
 * @param {Scene} scene
 * @param {Box} box
 */
function stackText({ profile }, box) {
  const path = box.path().filter(({ frame }) => frame !== 0);
  if (box.layout.fromLeaf) path.reverse();
  return path.map(({ frame }) => profile.frames[frame].name).join('\n');
}

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {(viewer: Viewer) => void} run
 * @property {(scene: Scene) => boolean} [applies] by default, wherever there are stacks
 */

/** @type {Record<string, Command>} by key */
export const COMMANDS = {
  Enter: {
    label: 'Zoom to the frame, or unfold it',
    run: (viewer) => viewer.stage.active.activate(),
  },
  Backspace: { label: 'Zoom out one level', run: (viewer) => viewer.zoomOut() },
  0: { label: 'Zoom out fully', run: (viewer) => viewer.zoomOutFully() },
  Escape: { label: 'Leave the search, zoom or selection', run: (viewer) => viewer.goBack() },
  '.': { label: "Open the frame's menu", run: (viewer) => viewer.openTargetMenu() },
  '/': { label: 'Search', run: (viewer) => viewer.searchBox.focus() },
  n: { label: 'Next match', run: (viewer) => viewer.stepMatch(1) },
  N: { label: 'Previous match', run: (viewer) => viewer.stepMatch(-1) },
  t: { label: 'Table of functions', run: (viewer) => viewer.toggleTable() },
  ...saveCommands(),
  a: {
    label: 'Go to the heat map or time strip, and back',
    run: (viewer) => viewer.toggleOverviewFocus(),
    applies: (scene) => scene.map !== null,
  },
  L: {
    label: "Go to the threads' lanes, and back",
    run: (viewer) => viewer.toggleLanesFocus(),
    applies: (scene) => scene.isSelectable && scene.canChart,
  },
  v: {
    label: 'Compare the selection with the next',
    run: (viewer) => keepSelection(viewer.scene),
    applies: (scene) => scene.isSelectable,
  },
  d: { label: 'Light or dark', run: (viewer) => viewer.toggleTheme(), applies: () => true },
  '?': { label: 'Keys', run: showKeys, applies: () => true },
};

/** @param {Scene} scene */
export function commandsFor(scene) {
  return Object.entries(COMMANDS)
    .filter(([, { applies }]) => applies?.(scene) ?? scene.hasStacks)
    .map(([key, command]) => ({ key, ...command }));
}

/** @param {Viewer} viewer */
function showKeys(viewer) {
  const { scene } = viewer;
  showHelp(viewer, {
    general: commandsFor(scene),
    onFrame: FRAME_COMMANDS,
    switches: switchesFor(scene),
  });
}
