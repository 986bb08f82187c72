// The heat map or the time strip on the page: hover, and selection by dragging or by the keyboard.

import { heatRamp, readTheme } from '../model/colors.js';
import { html, placeOutline, prepareCanvas, setContent } from './dom.js';
import { HeatMap } from '../model/heat-map.js';
import { ARROW_STEPS } from './keyboard.js';
import { heatLegend, stripLegend } from './legend.js';
import { Memo } from '../model/memo.js';
import { HEAT_MARGIN, paintHeatMap } from './plot-heat.js';
import { LEVELS_MARGIN, paintTimeStrip, STRIP_MARGIN } from './plot-strip.js';
import { Plot } from './plot.js';
import { owningNode } from '../model/owners.js';
import { shortName } from '../layout/labels.js';
import { formatDuration } from '../model/units.js';

/** @import { Tooltip } from './details.js' */
/** @import { Point } from './graph.js' */
/** @import { Block, Cell } from '../model/grid.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { TimeStrip } from '../model/time-strip.js' */

export class Overview {
  #canvas = html('canvas');
  #outline = html('div', { class: 'outline', hidden: '' });
  #legend = html('p');
  #memo = new Memo();
  /** @type {Cell} the one last pointed at */
  #cursor = { column: 0, row: 0 };
  /** @type {Cell | null} where the selection under way began */
  #corner = null;
  /** Whether the selection under way is to be compared with the present one. */
  #isSecond = false;
  /** Whether the pointer went down in the margin and has not moved, which selects nothing. */
  #isStrayClick = false;

  /**
   * @param {Scene} scene
   * @param {HeatMap | TimeStrip} map
   * @param {Tooltip} tooltip
   */
  constructor(scene, map, tooltip) {
    this.scene = scene;
    this.map = map;
    this.tooltip = tooltip;
    this.area = html(
      'div',
      { class: 'plot', tabindex: '0', role: 'application', 'aria-label': map.label },
      this.#canvas,
      this.#outline,
    );
    this.element = html('div', { class: 'overview' }, this.area, this.#legend);
    if (map instanceof HeatMap) {
      this.element.classList.add('heatmap');
    } else {
      this.element.classList.add('strip', map.levels ? 'levels' : map.split ? 'split' : 'plain');
      setContent(this.#legend, stripLegend(map));
    }
    this.#listen();
  }

  render() {
    const { map, scene } = this;
    const { selection, versus, settings } = scene;
    const theme = readTheme(this.element);
    if (map instanceof HeatMap) {
      this.#memo.get('legend', [theme.isDark], () =>
        setContent(this.#legend, heatLegend(map, heatRamp(settings.ramp, theme))),
      );
    }

    const dragged = this.#corner && map.grid.block(this.#corners(this.#corner));
    const [before, after] = [versus ?? (this.#isSecond ? selection : null), dragged ?? selection];
    const { clientWidth, clientHeight } = this.area;
    const appearance = [this.#matches, theme.isDark, clientWidth, clientHeight, devicePixelRatio];
    this.#memo.get('paint', [before, after, scene.times, ...appearance], () =>
      this.#paint(before, after),
    );
  }

  /**
   * @param {Block | null} before
   * @param {Block | null} after
   */
  #paint(before, after) {
    const { map, area } = this;
    const plot = this.#plot;
    const theme = readTheme(this.element);
    const context = prepareCanvas(this.#canvas, area.clientWidth, area.clientHeight);
    const blocks = [before, after].filter((block) => block !== null);
    /** @param {number} index */
    const isSelected = (index) => !after || blocks.some((block) => map.grid.covers(block, index));
    const style = { context, theme, isSelected, matches: this.#matches };

    context.font = `11px ${theme.fontFamily}`;
    context.textBaseline = 'middle';
    if (map instanceof HeatMap) {
      paintHeatMap(plot, map, heatRamp(this.scene.settings.ramp, theme), style);
    } else {
      paintTimeStrip(plot, map, style);
    }
    plot.paintTimeAxis(style, this.scene.times);
    for (const block of blocks) plot.outline(style, block);
    // Tags come last, so that no outline strikes one through.
    if (before) plot.tag(style, before, 'Before');
    if (before && after) plot.tag(style, after, 'After');
  }

  get #plot() {
    const { map } = this;
    const margin = map instanceof HeatMap ? HEAT_MARGIN : map.levels ? LEVELS_MARGIN : STRIP_MARGIN;
    return new Plot(this.map.grid, margin, this.area.clientWidth, this.area.clientHeight);
  }

  get #matches() {
    const { search, profile, state, tree } = this.scene;
    // Unlike the search's hits, the highlighted cells do not depend on the selection.
    return this.#memo.get('matches', [state.search, state.found, tree.host, tree.kept], () => {
      if (!search || !profile.timeline) return null;
      const { nearestAbove } = search;
      /** @param {number} node */
      const isFound = (node) => nearestAbove[node] !== 0 && tree.kept?.[node] !== 0;
      return this.map.countByCell(profile.timeline, isFound);
    });
  }

  #listen() {
    const { area, scene } = this;
    this.element.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      this.#isStrayClick = !this.#follow(event);
      if (!scene.isSelectable) return;
      area.setPointerCapture(event.pointerId);
      this.#corner = this.#cursor = this.#locate(event).cell;
      this.#isSecond = event.shiftKey;
    });
    area.addEventListener('pointermove', (event) => {
      if (!area.hasPointerCapture(event.pointerId)) this.#corner = null;
      this.#isStrayClick = false;
      this.#follow(event);
      if (this.#corner) this.render();
    });
    area.addEventListener('lostpointercapture', () => this.#finishDrag());
    area.addEventListener('mouseleave', () => this.#pointAway());
    area.addEventListener('blur', () => this.#pointAway());
    area.addEventListener('keydown', (event) => this.#handleKey(event));
    area.addEventListener('keyup', ({ key }) => {
      if (key === 'Shift' && !this.#isSecond) this.#corner = null;
    });
    new ResizeObserver(() => this.render()).observe(area);
  }

  /** @param {PointerEvent} event */
  #locate({ clientX, clientY }) {
    const { left, top } = this.area.getBoundingClientRect();
    return this.#plot.locate(clientX - left, clientY - top);
  }

  /**
   * Returns whether the pointer is on a cell. During a drag it always is.
   * @param {PointerEvent} event
   */
  #follow(event) {
    const { cell, isInside } = this.#locate(event);
    const isOnCell = isInside || this.#corner !== null;
    if (isOnCell) this.#pointAt(cell, { x: event.clientX, y: event.clientY });
    else this.#pointAway();
    return isOnCell;
  }

  #finishDrag() {
    const { state, store } = this.scene;
    const corner = this.#corner;
    const versus = state.versus || (this.#isSecond ? state.cells : '');
    this.#corner = null;
    this.#isSecond = false;
    if (corner && !this.#isStrayClick) store.update({ ...this.#selecting(corner), versus });
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const { store, isSelectable } = this.scene;
    const step = ARROW_STEPS.get(event.key);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const from = this.#cursor;
      const isExtending = this.#corner !== null;
      this.#corner = event.shiftKey && isSelectable ? (this.#corner ?? from) : null;
      this.#pointAt(this.map.grid.cell(from.column + step.across, from.row - step.down));
      if (this.#corner) store[isExtending ? 'amend' : 'update'](this.#selecting(this.#corner));
    } else if (event.key === 'Enter' && isSelectable) {
      store.update(this.#selecting(this.#cursor));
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
   * A blank part of a heat map stands for the wait that spans it.
   * @param {Cell} corner
   */
  #selecting(corner) {
    const cell = this.#waitAcross(corner)?.cell;
    const corners = cell ? [cell.column, cell.row, cell.column, cell.row] : this.#corners(corner);
    return { cells: corners.join('.') };
  }

  /** @param {Cell} corner */
  #waitAcross(corner) {
    const { map } = this;
    const block = map.grid.block(this.#corners(corner));
    return block && map instanceof HeatMap ? map.spanningWait(block) : null;
  }

  /** @param {Cell} corner */
  #describeWait(corner) {
    const wait = this.#waitAcross(corner);
    if (!wait) return [];
    const { tree, times } = this.scene;
    const { name } = tree.frames[tree.shape.frame[owningNode(tree, wait.node)]];
    return [
      `during a wait of ${formatDuration(wait.to - wait.from)} in ${shortName(name)}`,
      `from ${times.period(wait)}; click to select it`,
    ];
  }

  /**
   * @param {Cell} cell
   * @param {Point} [point] for the tooltip, if not the cell's corner
   */
  #pointAt(cell, point) {
    const bounds = this.#plot.bounds(cell);
    const { left, top } = this.area.getBoundingClientRect();
    this.#cursor = cell;
    this.#outline.hidden = false;
    placeOutline(this.#outline, bounds);
    point ??= { x: left + bounds.x + bounds.width, y: top + bounds.y };
    this.tooltip.show(this, this.#describe(cell), point);
  }

  #pointAway() {
    this.#outline.hidden = true;
    this.tooltip.hide(this);
  }

  /**
   * The cell or, during a selection, the whole block.
   * @param {Cell} cell
   */
  #describe(cell) {
    const { map } = this;
    const corner = this.#corner ?? cell;
    const block = map.grid.block(this.#corners(corner));
    if (!block) return [];
    const lines = [...map.describe(block, this.scene.times), ...this.#describeWait(corner)];
    if (this.#matches)
      lines.push(`${map.formatCount(map.grid.sum(block, this.#matches))} matching`);
    return [
      html('div', { class: 'name' }, map.summarize(block)),
      ...lines.map((line) => html('p', {}, line)),
    ];
  }
}
