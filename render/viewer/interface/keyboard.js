// Sends each key to its command.

import { commandsFor, frameCommandsFor, switchesFor, setSwitch } from './commands.js';

/** @import { Viewer } from './viewer.js' */

export const ARROW_STEPS = new Map([
  ['ArrowLeft', { across: -1, down: 0 }],
  ['ArrowRight', { across: 1, down: 0 }],
  ['ArrowUp', { across: 0, down: -1 }],
  ['ArrowDown', { across: 0, down: 1 }],
]);

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 */
export function dispatchKey(viewer, event) {
  if (viewer.overlay.isOpen) {
    if (!event.ctrlKey && !event.metaKey) viewer.overlay.handleKey(event);
    return;
  }
  const action = event.defaultPrevented ? undefined : actionFor(viewer, event);
  if (!action) return;
  event.preventDefault();
  action();
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionFor(viewer, event) {
  const { scene, stage } = viewer;
  const { key } = event;
  // The browser's own find cannot see text on a canvas.
  if (event.ctrlKey || event.metaKey) {
    return key === 'f' && scene.hasStacks ? () => viewer.searchBox.focus() : undefined;
  }
  if (event.altKey || event.target instanceof HTMLInputElement) return undefined;
  if (key === 'Enter' && event.target instanceof HTMLButtonElement) return undefined;

  const step = ARROW_STEPS.get(key);
  if (step) return () => stage.move(step.across, step.down);
  const control = switchesFor(scene).find((each) => each.key === key);
  if (control) return () => setSwitch(scene, control);
  const command = commandsFor(scene).find((each) => each.key === key);
  if (command) return () => command.run(viewer);
  const box = viewer.target?.box;
  const onFrame = box && frameCommandsFor(scene, box).find((each) => each.key === key);
  return onFrame && (() => onFrame.run(viewer, box));
}
