// The heat map on the page: hover, and selection by dragging or by the keyboard.

import { readTheme } from './colors.js';
import { html, prepareCanvas } from './dom.js';
import { HeatPlot } from './heat-plot.js';
import { ARROW_STEPS } from './keyboard.js';
import { Memo } from './scene.js';
import { formatCount, groupDigits } from './units.js';

/** @import { Tooltip } from './details.js' */
/** @import { Point } from './graph.js' */
/** @import { Cell, HeatGrid } from './heat-grid.js' */
/** @import { Scene } from './scene.js' */

export class Heatmap {
  #canvas = html('canvas');
  #outline = html('div', { class: 'outline', hidden: '' });
  #area = html(
    'div',
    { class: 'plot', tabindex: '0', role: 'application', 'aria-label': 'Heat map' },
    this.#canvas,
    this.#outline,
  );
  #memo = new Memo();
  /** @type {Cell} the one last pointed at */
  #cursor = { column: 0, row: 0 };
  /** @type {Cell | null} where the selection under way began */
  #corner = null;

  /**
   * @param {Scene} scene
   * @param {HeatGrid} grid
   * @param {Tooltip} tooltip
   */
  constructor(scene, grid, tooltip) {
    this.scene = scene;
    this.grid = grid;
    this.tooltip = tooltip;
    this.noun = scene.hasStacks ? scene.noun : 'event';
    this.element = html('div', { class: 'heatmap' }, this.#area, this.#legend());
    this.#listen();
  }

  render() {
    const { grid } = this;
    const { search, settings } = this.scene;
    const theme = readTheme(this.element);
    const plot = this.#plot;
    const selection = this.#corner ? grid.block(this.#corners(this.#corner)) : this.scene.selection;
    const context = prepareCanvas(this.#canvas, this.#area.clientWidth, this.#area.clientHeight);
    plot.paintCells(context, theme, settings.ramp, selection, search && this.#matches);
    plot.paintAxes(context, theme);
    if (selection) plot.outline(context, theme, selection);
  }

  get #plot() {
    return new HeatPlot(this.grid, this.#area.clientWidth, this.#area.clientHeight);
  }

  get #matches() {
    const { search } = this.scene;
    return this.#memo.get('matches', [search], () => search && this.grid.countMatches(search));
  }

  #legend() {
    const { counts, shades, isSelectable } = this.grid;
    const filled = [...counts.keys()].filter((index) => counts[index] > 0);
    filled.sort((a, b) => counts[a] - counts[b]);
    const [fewest, most] = [filled[0], filled[filled.length - 1]];
    const colors = this.scene.settings.ramp.slice(shades[fewest], shades[most] + 1);
    const bar = html('span', { class: 'ramp' });
    bar.style.background = `linear-gradient(to right, ${colors[0]}, ${colors})`;
    return html(
      'p',
      {},
      html('span', { class: 'hint' }, isSelectable && 'Drag over cells to draw their stacks'),
      groupDigits(counts[fewest] ?? 0),
      bar,
      `${formatCount(counts[most] ?? 0, this.noun)} in a cell`,
    );
  }

  #listen() {
    const area = this.#area;
    area.addEventListener('pointerdown', (event) => {
      if (event.button !== 0 || !this.#follow(event) || !this.grid.isSelectable) return;
      area.setPointerCapture(event.pointerId);
      this.#corner = this.#cursor;
    });
    area.addEventListener('pointermove', (event) => {
      if (!area.hasPointerCapture(event.pointerId)) this.#corner = null;
      this.#follow(event);
      if (this.#corner) this.render();
    });
    area.addEventListener('lostpointercapture', () => {
      const corner = this.#corner;
      this.#corner = null;
      if (corner) this.scene.store.update({ cells: this.#corners(corner).join('.') });
    });
    area.addEventListener('mouseleave', () => this.#pointAway());
    area.addEventListener('blur', () => this.#pointAway());
    area.addEventListener('keydown', (event) => this.#handleKey(event));
    area.addEventListener('keyup', ({ key }) => {
      if (key === 'Shift') this.#corner = null;
    });
    new ResizeObserver(() => this.render()).observe(area);
  }

  /**
   * Returns whether the pointer is on a cell. During a drag it always is.
   * @param {PointerEvent} event
   */
  #follow({ clientX: x, clientY: y }) {
    const { left, top } = this.#area.getBoundingClientRect();
    const { cell, isInside } = this.#plot.locate(x - left, y - top);
    const isOnCell = isInside || this.#corner !== null;
    if (isOnCell) this.#pointAt(cell, { x, y });
    else this.#pointAway();
    return isOnCell;
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const { store } = this.scene;
    const step = ARROW_STEPS.get(event.key);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const from = this.#cursor;
      const isExtending = this.#corner !== null;
      this.#corner = event.shiftKey && this.grid.isSelectable ? (this.#corner ?? from) : null;
      this.#pointAt(this.grid.cell(from.column + step.across, from.row - step.down));
      if (this.#corner) {
        store[isExtending ? 'amend' : 'update']({ cells: this.#corners(this.#corner).join('.') });
      }
    } else if (event.key === 'Enter') {
      store.update({ cells: this.#corners(this.#cursor).join('.') });
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {Cell} corner the one opposite the cursor */
  #corners(corner) {
    return [corner.column, corner.row, this.#cursor.column, this.#cursor.row];
  }

  /**
   * @param {Cell} cell
   * @param {Point} [point] for the tooltip, if not the cell's corner
   */
  #pointAt(cell, point) {
    const { x, y, width, height } = this.#plot.bounds(cell);
    const { left, top } = this.#area.getBoundingClientRect();
    this.#cursor = cell;
    this.#outline.hidden = false;
    Object.assign(this.#outline.style, {
      transform: `translate(${x}px, ${y}px)`,
      width: `${width}px`,
      height: `${height}px`,
    });
    this.tooltip.show(this, this.#describe(cell), point ?? { x: left + x + width, y: top + y });
  }

  #pointAway() {
    this.#outline.hidden = true;
    this.tooltip.hide(this);
  }

  /** @param {Cell} cell */
  #describe(cell) {
    const { grid } = this;
    const index = grid.indexOf(cell);
    const matched = this.#matches?.[index];
    return [
      html('div', { class: 'name' }, formatCount(grid.counts[index], this.noun)),
      ...grid.describe({ first: cell, last: cell }).map((line) => html('p', {}, line)),
      matched !== undefined && html('p', {}, `${groupDigits(matched)} matching`),
    ];
  }
}
