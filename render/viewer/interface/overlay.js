// Menus, dialogs and notices: everything that floats above the page.

import { button, html, icon, placeNear, setContent } from './dom.js';

/** @import { Content } from './dom.js' */
/** @import { Point } from './graph.js' */

const MIN_NOTICE_MILLISECONDS = 2000;
const READING_MILLISECONDS_PER_LETTER = 70;

export class Overlay {
  #backdrop = html('div', { class: 'backdrop', hidden: '' });
  #notice = html('div', { class: 'notice', role: 'status' });
  element = html('div', {}, this.#backdrop, this.#notice);
  /** @type {Element | null} */
  #opener = null;
  #noticeTimer = 0;

  constructor() {
    const backdrop = this.#backdrop;
    backdrop.addEventListener('pointerdown', (event) => {
      if (event.target === backdrop) this.close();
    });
    backdrop.addEventListener('contextmenu', (event) => {
      if (!backdrop.classList.contains('dimmed')) event.preventDefault();
    });
  }

  get isOpen() {
    return !this.#backdrop.hidden;
  }

  /**
   * @param {string} heading
   * @param {{label: string, key: string, run: () => void}[]} items
   * @param {Point} point
   */
  openMenu(heading, items, point) {
    const buttons = items.map(({ label, key, run }) => {
      const choose = () => {
        this.close();
        run();
      };
      const attributes = { role: 'menuitem', 'data-key': key };
      return button(attributes, choose, label, html('kbd', { 'aria-hidden': 'true' }, key));
    });
    const menu = html('div', { class: 'menu', role: 'menu' }, html('p', {}, heading), ...buttons);
    this.#open(menu, false);
    placeNear(menu, point, 2);
    buttons[0]?.focus();
  }

  /**
   * @param {string} heading
   * @param {Content[]} content
   */
  openDialog(heading, ...content) {
    const dialog = html(
      'div',
      {
        class: 'dialog',
        role: 'dialog',
        'aria-modal': 'true',
        'aria-label': heading,
        tabindex: '-1',
      },
      html('h2', {}, heading),
      button({ class: 'square', 'aria-label': 'Close' }, () => this.close(), icon('close')),
      ...content,
    );
    this.#open(dialog, true);
    dialog.focus();
  }

  close() {
    this.#backdrop.hidden = true;
    this.#backdrop.replaceChildren();
    if (this.#opener instanceof HTMLElement) this.#opener.focus();
  }

  /** @param {string} text */
  notify(text) {
    this.#notice.textContent = text;
    clearTimeout(this.#noticeTimer);
    const delay = Math.max(MIN_NOTICE_MILLISECONDS, text.length * READING_MILLISECONDS_PER_LETTER);
    this.#noticeTimer = setTimeout(() => this.#notice.replaceChildren(), delay);
  }

  /**
   * Takes every key while it is open, so that the focus stays inside.
   * @param {KeyboardEvent} event
   */
  handleKey(event) {
    const isMenu = !this.#backdrop.classList.contains('dimmed');
    const controls = /** @type {HTMLElement[]} */ ([
      ...this.#backdrop.querySelectorAll('button, textarea'),
    ]);
    const shortcut = controls.find((control) => control.dataset.key === event.key);
    const arrow = isMenu ? { ArrowDown: 1, ArrowUp: -1 }[event.key] : undefined;
    const step = event.key === 'Tab' ? (event.shiftKey ? -1 : 1) : arrow;

    if (event.key === 'Escape' || event.key === '?') {
      this.close();
    } else if (step) {
      const current = controls.findIndex((control) => control === document.activeElement);
      // With the focus on none of them, a step back leads to the last, as from the first.
      controls.at(Math.max(current + step, -1) % controls.length)?.focus();
    } else if (shortcut && event.key !== 'Enter') {
      shortcut.click();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {HTMLElement} content
   * @param {boolean} isDimmed
   */
  #open(content, isDimmed) {
    if (!this.isOpen) this.#opener = document.activeElement;
    setContent(this.#backdrop, [content]);
    this.#backdrop.classList.toggle('dimmed', isDimmed);
    this.#backdrop.hidden = false;
  }
}
