// One thread's lane: its name, and its states over time.

import { THREAD_STATES } from '../model/activity.js';
import { detailRow } from './details.js';
import { html, prepareCanvas, setContent } from './dom.js';
import { Memo } from '../model/memo.js';
import { threadLabel } from '../model/threads.js';

/** @import { Activity, Period } from '../model/activity.js' */
/** @import { Profile } from '../model/profile.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Thread } from '../model/threads.js' */

/** lanes.css has this too. */
const LANE_HEIGHT = 14;
const WAIT_COLOR = '#88aef0';
const RUNNING_COLOR = '#e8731a';
/** Most threads are blocked most of the time, so that state is faint. */
const BLOCKED_ALPHA = '59';

export class Lane {
  track = html('div', { class: 'track' });
  /** @type {HTMLElement[]} what the tooltip says */
  description = [];
  #amount = html('span');
  #memo = new Memo();

  /**
   * @param {Scene} scene
   * @param {Activity} activity
   * @param {string[]} colors
   * @param {Thread} thread
   */
  constructor(scene, activity, colors, thread) {
    this.colors = colors;
    this.scene = scene;
    this.activity = activity;
    this.thread = thread;
    const id = thread.id !== 0 && html('small', {}, String(thread.id));
    this.element = html(
      'div',
      { role: 'option', tabindex: '-1', 'aria-label': threadLabel(thread) },
      html('p', {}, html('b', {}, thread.name), id, this.#amount),
      this.track,
    );
  }

  /**
   * @param {Period} period
   * @param {number} width
   */
  paint(period, width) {
    const ratio = devicePixelRatio;
    this.#memo.get('paint', [period.from, period.to, width, ratio], () => {
      const traces = this.activity.trace(this.thread, period, Math.round(width * ratio));
      const canvas = html('canvas');
      setContent(this.track, [canvas]);
      const context = prepareCanvas(canvas, width, LANE_HEIGHT);
      context.resetTransform();
      paintShares(context, traces, this.colors, canvas.height);
      this.#describe(traces.map(({ weight }) => weight));
    });
  }

  /** @param {number[]} weights of each state */
  #describe(weights) {
    const { scene, thread } = this;
    const { units, profile } = scene;
    const rows = this.activity.states.map((state) =>
      detailRow(stateName(scene, state), units.estimate(weights[state])),
    );
    const shown = profile.waits ? weights.reduce((sum, weight) => sum + weight) : weights[0];
    setContent(this.#amount, [units.estimate(shown)]);
    this.description = [
      html('div', { class: 'name' }, threadLabel(thread)),
      html('table', {}, ...rows),
      html('p', {}, 'Click to pick it, or Shift-click to add it'),
    ];
  }
}

/**
 * Stacks the states from the bottom in each column of pixels. Even the least has a pixel.
 * @param {CanvasRenderingContext2D} context
 * @param {{shares: Float64Array}[]} traces
 * @param {string[]} colors
 * @param {number} height
 */
function paintShares(context, traces, colors, height) {
  const filled = new Float64Array(traces[0].shares.length);
  traces.forEach(({ shares }, state) => {
    context.fillStyle = colors[state];
    shares.forEach((share, x) => {
      const pixels = Math.ceil(share * height - 1e-3);
      if (pixels <= 0) return;
      filled[x] += pixels;
      context.fillRect(x, height - filled[x], 1, pixels);
    });
  });
}

/**
 * @param {Scene} scene
 * @param {number} state
 */
export function stateName({ noun }, state) {
  return noun === 'call' ? 'in a call' : THREAD_STATES[state];
}

/**
 * For each of `THREAD_STATES`. A wait has the colour of its state's frame in the graph.
 * @param {Profile} profile
 */
export function stateColors({ frames }) {
  const states = frames.filter(({ kind }) => kind === 'state');
  return THREAD_STATES.map((state) => {
    if (state === 'running') return RUNNING_COLOR;
    const color = states.find(({ name }) => name === `[${state}]`)?.color ?? WAIT_COLOR;
    return state === 'blocked' ? color + BLOCKED_ALPHA : color;
  });
}
