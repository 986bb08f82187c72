// A lane for each thread above the timeline. It shows what the thread did, and picks it for the graph.

import { Activity } from '../model/activity.js';
import { readTheme } from '../model/colors.js';
import { html, prepareCanvas, setContent, swatch } from './dom.js';
import { Grid } from '../model/grid.js';
import { Lane, stateColors, stateName } from './lane.js';
import { Memo } from '../model/memo.js';
import { clamp } from '../model/numbers.js';
import { Plot } from './plot.js';

/** @import { Tooltip } from './details.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Thread } from '../model/threads.js' */

/** lanes.css has these too. */
const LANE_PITCH = 18;
const AXIS_HEIGHT = 21;

export class Lanes {
  element = html('div', { class: 'lanes', hidden: '' });
  list = html('div', { role: 'listbox', 'aria-label': 'Threads', 'aria-multiselectable': 'true' });
  #axis = html('div', { class: 'track' });
  #memo = new Memo();
  /** @type {Lane[]} made when they are first shown */
  #lanes = [];

  /**
   * @param {Scene} scene
   * @param {Tooltip} tooltip
   */
  constructor(scene, tooltip) {
    this.scene = scene;
    this.tooltip = tooltip;
    this.list.addEventListener('scroll', () => this.#paint());
    this.list.addEventListener('mouseleave', () => tooltip.hide(this));
    this.list.addEventListener('focusout', () => tooltip.hide(this));
    new ResizeObserver(() => this.#paint()).observe(this.list);
  }

  render() {
    const { hasLanes, pickedThreads } = this.scene;
    this.element.hidden = !hasLanes;
    if (!hasLanes) return this.tooltip.hide(this);
    const isNew = this.#lanes.length === 0;
    if (isNew) this.#build();
    const picked = new Set(pickedThreads);
    this.list.classList.toggle('picking', picked.size > 0);
    for (const { element, thread } of this.#lanes) {
      element.setAttribute('aria-selected', String(picked.has(thread)));
    }
    if (isNew) this.list.scrollTop = LANE_PITCH * (this.#firstPicked - 1);
    this.#paint();
  }

  focus() {
    this.#lanes[this.#firstPicked]?.element.focus();
  }

  get #firstPicked() {
    const [first] = this.scene.pickedThreads;
    return first ? this.#lanes.findIndex(({ thread }) => thread === first) : 0;
  }

  #build() {
    const { profile, threads } = this.scene;
    if (!threads || !profile.timeline) return;
    const activity = new Activity(profile, profile.timeline);
    const colors = stateColors(profile);
    this.#lanes = threads.all.map((thread) => new Lane(this.scene, activity, colors, thread));
    this.#lanes.forEach((lane, index) => this.#listen(lane, index));
    this.#lanes[0].element.tabIndex = 0;
    setContent(
      this.list,
      this.#lanes.map(({ element }) => element),
    );
    const keys = activity.states.map((state) =>
      html('span', {}, swatch(colors[state]), stateName(this.scene, state)),
    );
    const key = html('p', {}, ...keys);
    setContent(this.element, [this.list, html('footer', {}, key, this.#axis)]);
  }

  /**
   * @param {Lane} lane
   * @param {number} index
   */
  #listen(lane, index) {
    const { element, thread } = lane;
    /** @param {{x: number, y: number}} point */
    const describe = (point) => this.tooltip.show(this, lane.description, point);
    element.addEventListener('mousemove', describe);
    element.addEventListener('click', (event) => this.#pick(thread, event));
    element.addEventListener('keydown', (event) => {
      const steps = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };
      const step = steps[/** @type {keyof steps} */ (event.key)];
      if (step) this.#moveTo(clamp(index + step, 0, this.#lanes.length - 1));
      else if (event.key === 'Enter' || event.key === ' ') this.#pick(thread, event);
      else return;
      event.preventDefault();
    });
  }

  /** @param {number} index */
  #moveTo(index) {
    const lane = this.#lanes[index];
    lane.element.focus({ preventScroll: true });
    lane.element.scrollIntoView({ block: 'nearest' });
    this.#paint();
    const { x, bottom } = lane.track.getBoundingClientRect();
    this.tooltip.show(this, lane.description, { x, y: bottom });
  }

  /**
   * Picking the only picked thread again goes back to all of them.
   * @param {Thread} thread
   * @param {MouseEvent | KeyboardEvent} event
   */
  #pick({ key }, { shiftKey, ctrlKey, metaKey }) {
    const picked = this.scene.pickedThreads.map((thread) => thread.key);
    const adds = shiftKey || ctrlKey || metaKey;
    const others = adds ? picked.filter((other) => other !== key) : [];
    const drops = picked.includes(key) && (adds || picked.length === 1);
    this.scene.store.update({ threads: drops ? others : [...others, key], zoom: '' });
  }

  /** Paints only the lanes that are in view. They span the selection, if there is one. */
  #paint() {
    const { map, selection, times } = this.scene;
    const width = this.#lanes[0]?.track.clientWidth;
    if (!map || !width) return;
    const { grid } = map;
    const period = selection
      ? map.period(selection)
      : { from: grid.timeOf(0), to: grid.timeOf(grid.columns) };
    const { scrollTop, clientHeight } = this.list;
    const [first, end] = [scrollTop / LANE_PITCH, (scrollTop + clientHeight) / LANE_PITCH];
    for (const lane of this.#lanes.slice(Math.floor(first), Math.ceil(end))) {
      lane.paint(period, width);
    }

    const theme = readTheme(this.element);
    this.#memo.get('axis', [selection, width, times, theme.isDark, devicePixelRatio], () => {
      const canvas = html('canvas');
      setContent(this.#axis, [canvas]);
      const context = prepareCanvas(canvas, width, AXIS_HEIGHT);
      context.font = `11px ${theme.fontFamily}`;
      context.textBaseline = 'middle';
      const span = new Grid(
        1,
        1,
        { start: period.from, columnTime: period.to - period.from },
        false,
      );
      const style = { context, theme, isSelected: () => true, matches: null };
      new Plot(span, { left: 0, top: 0 }, width, AXIS_HEIGHT).paintTimeAxis(style, times);
    });
  }
}
