// Builds the page, and implements the actions that involve several of its parts.

import { frameCommandsFor } from './commands.js';
import { describeTile, Tooltip } from './details.js';
import { html } from './dom.js';
import { openLink } from './export.js';
import { buildFacts, buildHeading, buildNotes } from './header.js';
import { dispatchKey } from './keyboard.js';
import { Lanes } from './lanes.js';
import { Legend } from './legend.js';
import { Memo } from '../model/memo.js';
import { Overlay } from './overlay.js';
import { Overview } from './overview.js';
import { Scene } from '../layout/scene.js';
import { SearchBox } from './search-box.js';
import { Stage } from './stage.js';
import { Store } from '../model/state.js';
import { FunctionPanel } from './table.js';
import { commandButton, Toolbar } from './toolbar.js';
import { widthOf } from '../model/tree.js';
import { Breadcrumbs } from './breadcrumbs.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Graph, Point } from './graph.js' */
/** @import { Profile } from '../model/profile.js' */
/** @import { Settings } from '../model/settings.js' */

/** Stepping to a match zooms in if it is narrower than this many pixels. */
const LEGIBLE_PIXELS = 30;
/** It then zooms to the widest ancestor of which the match is at least this share. */
const LEGIBLE_SHARE = 0.1;

export class Viewer {
  tooltip = new Tooltip();
  overlay = new Overlay();
  #memo = new Memo();
  #systemIsDark = matchMedia('(prefers-color-scheme: dark)');

  /**
   * @param {Profile} profile
   * @param {Settings} settings
   */
  constructor(profile, settings) {
    this.store = new Store(settings, profile.diffResult !== null, () => this.render());
    this.scene = new Scene(profile, settings, this.store);
    this.stage = new Stage(this.scene, {
      point: (graph) => this.#describePointed(graph),
      activate: (graph, event) => this.#activate(graph, event.ctrlKey || event.metaKey),
      openMenu: (box, point) => this.openMenu(box, point),
    });
    this.overview = this.scene.map && new Overview(this.scene, this.scene.map, this.tooltip);
    this.lanes = new Lanes(this.scene, this.tooltip);
    this.legend = new Legend(this.scene);
    this.toolbar = new Toolbar(this.scene);
    this.searchBox = new SearchBox(this);
    this.breadcrumbs = new Breadcrumbs(this);
    this.table = new FunctionPanel(this);
    this.tableButton = commandButton(this, 't', 'table', 'Functions');
    this.element = this.#build();

    addEventListener('keydown', (event) => dispatchKey(this, event));
    // In an SVG, Chromium takes dragging with Shift for moving the whole page.
    addEventListener('mousedown', (event) => event.shiftKey && event.preventDefault());
    this.#systemIsDark.addEventListener('change', () => this.render());
    this.#followResolution();
  }

  render() {
    const { state } = this.store;
    this.element.dataset.theme = this.#isDark ? 'dark' : 'light';
    this.tableButton.setAttribute('aria-pressed', String(state.table));
    // Canvases come last, since the others decide how much room they have.
    const { toolbar, searchBox, breadcrumbs, table, legend, lanes, overview, stage } = this;
    for (const part of [toolbar, searchBox, breadcrumbs, table, legend, lanes, overview, stage])
      part?.render();
  }

  /** The box that a key acts on, and where it is. A fold is no one frame, and gives none. */
  get target() {
    const row = this.table.focusedRow ?? this.stage.focusedRow;
    if (row) return { box: row.box, point: row.element.getBoundingClientRect() };
    const { pointed, pane, anchor } = this.stage.active;
    return pane && !pointed?.fold ? { box: pointed?.box ?? pane.zoomed, point: anchor } : null;
  }

  /** From the whole of the callers or callees, this leads back to the main graph. */
  zoomOut() {
    const { pane } = this.stage.active;
    if (pane?.zoomed.parent) pane.zoomTo(pane.zoomed.parent);
    else this.store.update({ picked: '' });
  }

  zoomOutFully() {
    const { callersZoom, calleesZoom } = this.store.state;
    const isWithinPicked = callersZoom || calleesZoom;
    this.store.update(
      isWithinPicked ? { callersZoom: '', calleesZoom: '' } : { picked: '', zoom: '' },
    );
  }

  /**
   * Shows a function's callers and callees.
   * @param {number} frame
   */
  pick(frame) {
    const { functionId } = this.scene.profile.frames[frame];
    if (functionId !== 0) this.store.update({ picked: String(functionId) });
  }

  /**
   * Highlights a function in the graph, and goes to its widest frame.
   * @param {number} functionId
   */
  find(functionId) {
    const { functions, scale } = this.scene;
    const { widths } = this.store.state;
    const hasWidth = widthOf(functions.total.sum([functionId]), widths, scale) > 0;
    const found = String(functionId);
    this.store.update({ found, picked: '', zoom: '', widths: hasWidth ? widths : 'both' });
    this.stepMatch(1);
    if (hasWidth) return;
    const reason = widths === 'after' ? 'was removed' : 'is new';
    this.overlay.notify(
      `Widths set to Both: this function ${reason}, so it has no width ${widths}`,
    );
  }

  /** Clears one of the picked function, the search, the zoom, the selection and the threads. */
  goBack() {
    const fields = /** @type {const} */ (['picked', 'found', 'search', 'zoom', 'cells', 'versus']);
    const field = fields.find((each) => this.store.state[each] !== '');
    if (field) this.store.update({ [field]: '' });
    else if (this.store.state.threads.length) this.store.update({ threads: [] });
    else this.stage.pointAt(null);
  }

  /** @param {1 | -1} direction */
  stepMatch(direction) {
    const match = this.scene.matches?.step(parseInt(this.store.state.match) || 0, direction);
    if (!match) return;
    const { box, rank } = match;
    const graph = this.stage.graphOf(box);
    if (graph && graph.pixelsOf(box) < LEGIBLE_PIXELS) {
      graph.pane?.zoomTo(box.path().find(({ width }) => box.width >= LEGIBLE_SHARE * width) ?? box);
    }
    this.stage.pointAt(box);
    this.store.note({ match: String(rank) });
    this.searchBox.render();
  }

  /**
   * @param {Box} box
   * @param {Point} point
   */
  openMenu(box, point) {
    const items = frameCommandsFor(this.scene, box).map(({ key, label, run }) => ({
      key,
      label,
      run: () => run(this, box),
    }));
    if (items.length === 0) return;
    this.tooltip.hide();
    this.overlay.openMenu(this.scene.profile.frames[box.frame].name, items, point);
  }

  openTargetMenu() {
    const { target } = this;
    if (target) this.openMenu(target.box, target.point);
  }

  toggleTable() {
    const table = !this.store.state.table;
    this.store.amend({ table });
    (table ? this.table : this.stage).focus();
  }

  toggleOverviewFocus() {
    const area = this.overview?.area;
    (area && area !== document.activeElement ? area : this.stage).focus();
  }

  /** Switches to the timeline first, if need be. */
  toggleLanesFocus() {
    const isInside = this.lanes.list.contains(document.activeElement);
    this.store.update({ chart: true });
    (isInside ? this.stage : this.lanes).focus();
  }

  toggleTheme() {
    const wantsDark = !this.#isDark;
    const choice = wantsDark ? 'dark' : 'light';
    this.store.amend({ theme: wantsDark === this.#systemIsDark.matches ? '' : choice });
  }

  get #isDark() {
    const { theme } = this.store.state;
    return theme ? theme === 'dark' : this.#systemIsDark.matches;
  }

  #build() {
    const { scene } = this;
    const { hasStacks } = scene;
    const actions = html(
      'div',
      { class: 'actions' },
      hasStacks && this.tableButton,
      commandButton(this, 's', 'save'),
      commandButton(this, 'd', 'theme'),
      commandButton(this, '?', 'help'),
    );
    const graphs = html('div', { class: 'graphs' }, this.breadcrumbs.element, this.stage.element);
    return html(
      'div',
      { class: 'viewer', lang: 'en' },
      html(
        'header',
        {},
        buildHeading(scene),
        hasStacks && this.searchBox.element,
        actions,
        buildFacts(scene),
      ),
      buildNotes(scene),
      this.overview?.element,
      hasStacks && this.toolbar.element,
      this.lanes.element,
      hasStacks && html('main', {}, graphs, this.table.element),
      hasStacks && this.legend.element,
      this.tooltip.element,
      this.overlay.element,
    );
  }

  /**
   * @param {Graph} graph
   * @param {boolean} prefersLink
   */
  #activate(graph, prefersLink) {
    const tile = graph.pointed;
    const link = tile && !tile.fold ? this.scene.settings.links.get(tile.box.frame) : undefined;
    if (prefersLink && link?.href) openLink(link);
    else graph.activate();
  }

  /** @param {Graph} graph */
  #describePointed(graph) {
    const { pointed, anchor } = graph;
    if (!pointed || this.overlay.isOpen) return this.tooltip.hide(graph);
    const inputs = [pointed, this.scene.times];
    const content = this.#memo.get('tooltip', inputs, () => describeTile(pointed, this.scene));
    this.tooltip.show(graph, content, anchor);
  }

  /** Moving to another screen changes the pixels' size without resizing anything. */
  #followResolution() {
    const redraw = () => {
      this.render();
      this.#followResolution();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', redraw, {
      once: true,
    });
  }
}
