// The colours of boxes and of their labels.

/** On a dark page, this much of a change's full colour marks the smallest change. */
const MIN_TINT = 0.2;
/** On a light page and on a dark one. */
const DOUBT_TINT = [0.3, 0.16];
/** How far along a heat map's ramp a dark page goes. */
const DARKEST_ON_DARK = 0.8;

/**
 * Returns the colour of a shade from -1 to 1. Only exactly 0 gets the middle colour.
 * @param {string[]} ramp
 * @param {Theme} theme
 * @returns {(shade: number) => string}
 */
export function colorByChange(ramp, theme) {
  const middle = (ramp.length - 1) / 2;
  const colors = ramp.map((color, i) => {
    if (i === middle) return theme.neutral;
    if (!theme.isDark) return color;
    // The ramp's pale middle would be the brightest thing on a dark page.
    const tint = MIN_TINT + (1 - MIN_TINT) * Math.abs(i / middle - 1);
    return mixColors(theme.neutral, ramp[i < middle ? 0 : ramp.length - 1], tint);
  });
  return (shade) =>
    colors[middle + Math.sign(shade) * Math.max(1, Math.round(Math.abs(shade) * middle))];
}

/**
 * A tinted grey, for a large change that may be noise.
 * @param {string[]} ramp
 * @param {Theme} theme
 * @param {number} sign of the change
 */
export function doubtColor(ramp, theme, sign) {
  return mixColors(
    theme.neutral,
    ramp[sign < 0 ? 0 : ramp.length - 1],
    DOUBT_TINT[Number(theme.isDark)],
  );
}

/**
 * The fullest cells stand out most from the page: the darkest on light, the palest on dark.
 * @param {string[]} ramp
 * @param {Theme} theme
 */
export function heatRamp(ramp, theme) {
  if (!theme.isDark) return ramp;
  // The darkest colours would be lost on the page, and with them the rare events.
  return ramp.map((_, i) => ramp[Math.round(DARKEST_ON_DARK * (ramp.length - 1 - i))]);
}

/** @param {number[]} channels red, green and blue, from 0 to 255 */
export function hexColor(channels) {
  return `#${channels.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

/** @param {string} color as `#rrggbb` */
function channelsOf(color) {
  return [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
}

/**
 * @param {string} from
 * @param {string} to
 * @param {number} share of `to`
 */
function mixColors(from, to, share) {
  const target = channelsOf(to);
  return hexColor(
    channelsOf(from).map((value, i) => Math.round(value + share * (target[i] - value))),
  );
}

/**
 * Black or white, whichever has more contrast.
 * @param {string} fill as `#rrggbb`
 */
export function textColorOn(fill) {
  const [red, green, blue] = channelsOf(fill).map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.2 ? '#ffffff' : '#1a1410';
}

/** @typedef {ReturnType<typeof readTheme>} Theme */

/**
 * The style sheet's colours and font, for drawing on a canvas.
 * @param {Element} element
 */
export function readTheme(element) {
  const style = getComputedStyle(element);
  /** @param {string} name */
  const color = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    isDark: style.colorScheme === 'dark',
    text: color('text'),
    muted: color('muted'),
    panel: color('panel'),
    root: color('root'),
    neutral: color('neutral'),
    strip: color('strip'),
    match: color('match'),
    sliverOpacity: Number(style.getPropertyValue('--sliver-opacity')),
    fontFamily: style.fontFamily,
  };
}
