// The switches, and the buttons beside the search box.

import { COMMANDS, switchesFor, setSwitch } from './commands.js';
import { button, html, icon, setContent } from './dom.js';

/** @import { Switch } from './commands.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Viewer } from './viewer.js' */

export class Toolbar {
  element = html('div', { class: 'switches', role: 'group', 'aria-label': 'View' });
  /** @type {Map<Switch, {element: HTMLElement, render: () => void}>} */
  #controls = new Map();

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  /** Controls are kept from one call to the next, so that the one just pressed keeps the focus. */
  render() {
    const controls = switchesFor(this.scene).map((each) => this.#controlFor(each));
    for (const control of controls) control.render();
    const shown = [...this.element.children];
    const isSame = controls.every(({ element }, i) => element === shown[i]);
    if (isSame && controls.length === shown.length) return;
    const focused = document.activeElement;
    setContent(
      this.element,
      controls.map((control) => control.element),
    );
    if (focused instanceof HTMLElement && this.element.contains(focused)) focused.focus();
  }

  /** @param {Switch} control */
  #controlFor(control) {
    const built = this.#controls.get(control) ?? buildSwitch(this.scene, control);
    this.#controls.set(control, built);
    return built;
  }
}

/**
 * @param {Scene} scene
 * @param {Switch} control
 */
function buildSwitch(scene, control) {
  const { key, field, label, caption, choices } = control;
  const options = Object.entries(choices ?? { [label]: true }).map(([text, value]) => {
    const press = () => setSwitch(scene, control, choices ? value : undefined);
    return { value, element: button({ title: `${label} (${key})` }, press, text) };
  });
  return {
    element: html(
      'div',
      { class: choices ? 'choice' : 'toggle' },
      caption && html('span', {}, caption),
      ...options.map(({ element }) => element),
    ),
    render() {
      for (const { value, element } of options) {
        element.setAttribute('aria-pressed', String(scene.state[field] === value));
      }
    },
  };
}

/**
 * @param {Viewer} viewer
 * @param {string} key
 * @param {Parameters<typeof icon>[0]} picture
 * @param {string} [text]
 */
export function commandButton(viewer, key, picture, text) {
  const { label, run } = COMMANDS[key];
  const attributes = {
    class: text ? 'labelled' : 'square',
    title: `${label} (${key})`,
    'aria-label': label,
  };
  return button(attributes, () => run(viewer), icon(picture), text && html('span', {}, text));
}
