// Replaces the static picture with the viewer.

import { textColorOn } from './model/colors.js';
import { html, setAttributes, SVG_NAMESPACE } from './interface/dom.js';
import { PROFILE_NAMESPACE, readProfile } from './model/profile.js';
import { readSettings } from './model/settings.js';
import { scaleWhenPrinted } from './interface/still.js';
import { Viewer } from './interface/viewer.js';

/**
 * This takes over from the loader, and keeps the picture hidden so that it is never laid out.
 * If the viewer cannot start, the picture comes back.
 * @param {SVGSVGElement} root
 */
async function start(root) {
  const viewBox = root.getAttribute('viewBox') ?? '';
  const host = document.createElementNS(SVG_NAMESPACE, 'foreignObject');
  root.classList.add('interactive');
  try {
    const [source] = root.getElementsByTagNameNS(PROFILE_NAMESPACE, 'profile');
    const settings = readSettings(source);
    const viewer = new Viewer(await readProfile(source), settings);
    const [background] = settings.background;
    if (background) {
      const isDark = textColorOn(background) === textColorOn('#000000');
      viewer.element.dataset.background = isDark ? 'dark' : 'light';
    }

    // The width and height stay, since a page that embeds the file takes its size from them.
    root.removeAttribute('viewBox');
    setAttributes(host, { width: '100%', height: '100%' });
    host.append(html('meta', { name: 'viewport', content: 'width=device-width' }), viewer.element);
    root.append(host);
    viewer.render();
    scaleWhenPrinted(root, host, viewer.element);
  } catch (error) {
    host.remove();
    root.setAttribute('viewBox', viewBox);
    root.classList.remove('interactive');
    console.error('fgraph shows a static picture because its viewer could not start:', error);
  }
}

if (document.documentElement instanceof SVGSVGElement) start(document.documentElement);
