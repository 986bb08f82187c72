// The middle of the page: one graph, or the picked function's callers above its callees.

import { html } from './dom.js';
import { Graph } from './graph.js';

/** @import { GraphListener } from './graph.js' */
/** @import { Scene } from '../layout/scene.js' */

export class Stage {
  #empty = html('p', { class: 'empty' }, 'No stacks are left. Remove a filter or the selection.');

  /**
   * @param {Scene} scene
   * @param {GraphListener} listener
   */
  constructor(scene, listener) {
    this.scene = scene;
    this.main = new Graph('Flame graph', scene, listener);
    this.callers = new Graph('Callers', scene, listener);
    this.callees = new Graph('Callees', scene, listener);
    this.butterfly = html(
      'div',
      { class: 'butterfly' },
      html('h2', {}, 'Callers'),
      this.callers.element,
      this.callees.element,
      html('h2', {}, 'Callees'),
    );
    this.element = html('div', { class: 'stage' }, this.main.element, this.butterfly, this.#empty);

    const { background } = scene.settings;
    if (background.length > 0) this.element.style.background = `linear-gradient(${background})`;
  }

  /** The graph that keys act on. */
  get active() {
    if (!this.scene.butterfly) return this.main;
    const graphs = [this.callers, this.callees];
    return (
      graphs.find((graph) => graph.scroller === document.activeElement) ??
      graphs.find((graph) => graph.pointed) ??
      this.callees
    );
  }

  focus() {
    this.active.scroller.focus({ preventScroll: true });
  }

  render() {
    const { butterfly, zoomed, span, state } = this.scene;
    const hadFocus = this.element.contains(document.activeElement);
    this.main.element.hidden = butterfly !== null;
    this.butterfly.hidden = butterfly === null;
    this.#empty.hidden = zoomed.width > 0;

    if (butterfly) {
      this.main.clear();
      this.callers.show(butterfly.callers.root, butterfly.callers.root.width, false);
      this.callees.show(butterfly.callees.root, butterfly.callees.root.width, true);
    } else {
      this.callers.clear();
      this.callees.clear();
      this.main.show(zoomed, span, state.icicle);
    }
    if (hadFocus) this.focus();
  }
}
