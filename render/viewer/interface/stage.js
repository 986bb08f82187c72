// The middle of the page: one graph, or the picked function's lines, callers and callees.

import { html } from './dom.js';
import { Graph } from './graph.js';
import { HotLines } from './hot-lines.js';
import { Ranking } from './ranking.js';

/** @import { Box } from '../layout/box.js' */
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
    this.halves = ['Callers', 'Callees'].map((title) => ({
      ranking: new Ranking(title, scene),
      graph: new Graph(title, scene, listener),
    }));
    const parts = this.halves.flatMap(({ ranking, graph }) => [ranking.element, graph.element]);
    this.butterfly = html('div', { class: 'butterfly' }, ...parts);
    this.lines = new HotLines(scene);
    this.element = html(
      'div',
      { class: 'stage' },
      this.main.element,
      this.lines.element,
      this.butterfly,
      this.#empty,
    );

    const { background } = scene.settings;
    if (background.length > 0) this.element.style.background = `linear-gradient(${background})`;
  }

  /** The graph that keys act on. */
  get active() {
    return this.scene.butterfly ? this.#activeHalf.graph : this.main;
  }

  /** The row of the ranked callers or callees that has the focus. */
  get focusedRow() {
    return this.#activeHalf.ranking.focused;
  }

  focus() {
    this.active.scroller.focus({ preventScroll: true });
  }

  /**
   * Points at a box in one of the graphs, and at none in the others.
   * @param {Box | null} box
   */
  pointAt(box) {
    for (const graph of this.#graphs)
      graph.pointAt(graph.pane?.layout === box?.layout ? box : null);
  }

  /** @param {Box} box */
  graphOf(box) {
    return this.#graphs.find(({ pane }) => pane?.layout === box.layout);
  }

  /**
   * Follows an arrow key. From a graph's edge it leads to its list, or to the other graph.
   * @param {number} across
   * @param {number} down
   */
  move(across, down) {
    const half = this.#activeHalf;
    const { active, focusedRow } = this;
    if (focusedRow && across <= 0) return half.ranking.move(down);
    this.focus();
    if (focusedRow) return this.pointAt(focusedRow.box);
    if (active.move(across, down) || active === this.main) return;

    const next = this.halves[this.halves.indexOf(half) + down];
    if (across < 0) {
      half.ranking.move(0);
      if (this.focusedRow) this.pointAt(null);
    } else if (next && next !== half) {
      next.graph.scroller.focus({ preventScroll: true });
      this.pointAt(next.graph.pane?.zoomed ?? null);
    }
  }

  render() {
    const { butterfly, zoomed, panes } = this.scene;
    const hadFocus = this.element.contains(document.activeElement);
    this.main.element.hidden = butterfly !== null;
    this.butterfly.hidden = butterfly === null;
    this.#empty.hidden = zoomed.width > 0;

    this.lines.render();
    this.main.show(butterfly ? null : panes[0]);
    this.halves.forEach(({ ranking, graph }, i) => {
      ranking.show(butterfly && panes[i]);
      graph.show(butterfly && panes[i]);
    });
    if (hadFocus && !this.focusedRow) this.focus();
  }

  get #graphs() {
    return [this.main, ...this.halves.map(({ graph }) => graph)];
  }

  get #activeHalf() {
    const { halves } = this;
    return (
      halves.find(({ ranking }) => ranking.focused) ??
      halves.find(({ graph }) => graph.pointed) ??
      halves.find(({ graph }) => graph.scroller === document.activeElement) ??
      halves[0]
    );
  }
}
