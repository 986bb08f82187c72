// The switches, and the buttons beside the search box.

import { COMMANDS, commandsFor, switchesFor, setSwitch } from './commands.js';
import { button, html, icon, setContent } from './dom.js';

/** @import { Switch } from './commands.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Viewer } from './viewer.js' */

/** Commands that share a button. */
const BUTTON_MENUS = [{ label: 'Save', keys: ['s', 'S', 'P'] }];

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
 * A button that runs a command, or opens the menu that has it.
 * @param {Viewer} viewer
 * @param {string} key
 * @param {Parameters<typeof icon>[0]} picture
 * @param {string} [text]
 */
export function commandButton(viewer, key, picture, text) {
  const menu = BUTTON_MENUS.find(({ keys }) => keys.includes(key));
  const { label, keys } = menu ?? { label: COMMANDS[key].label, keys: [key] };
  const attributes = {
    class: text ? 'labelled' : 'square',
    title: `${label} (${keys.join(', ')})`,
    'aria-label': label,
    ...(menu && { 'aria-haspopup': 'menu' }),
  };
  const press = () => (menu ? openButtonMenu(viewer, menu, element) : COMMANDS[key].run(viewer));
  const element = button(attributes, press, icon(picture), text && html('span', {}, text));
  return element;
}

/**
 * @param {Viewer} viewer
 * @param {(typeof BUTTON_MENUS)[number]} menu
 * @param {HTMLElement} opener
 */
function openButtonMenu(viewer, { label, keys }, opener) {
  const items = commandsFor(viewer.scene)
    .filter(({ key }) => keys.includes(key))
    .map((command) => ({ ...command, run: () => command.run(viewer) }));
  const { left, bottom } = opener.getBoundingClientRect();
  viewer.overlay.openMenu(label, items, { x: left, y: bottom });
}
