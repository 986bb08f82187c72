// Paths are relative to the top of the repository, where `npm run check` starts ESLint.

import js from '@eslint/js';
import globals from 'globals';

const noMarkup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: 'Names are untrusted: build nodes with html().',
}));

const notJoinable = [
  'ExportDefaultDeclaration',
  'ExportAllDeclaration',
  'ExportNamedDeclaration[declaration=null]',
  'ImportDefaultSpecifier',
  'ImportNamespaceSpecifier',
].map((selector) => ({ selector, message: 'The build joins the modules by deleting keywords.' }));

const importsNoneOf = (layer, above) => ({
  files: [`render/viewer/${layer}/*.js`],
  rules: { 'no-restricted-imports': ['error', { patterns: above.map((name) => `../${name}/*`) }] },
});

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['render/viewer/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'max-lines': ['error', 300],
      'max-lines-per-function': ['error', 60],
      'no-restricted-properties': ['error', ...noMarkup],
      'no-restricted-syntax': ['error', ...notJoinable],
    },
  },
  importsNoneOf('model', ['layout', 'interface']),
  importsNoneOf('layout', ['interface']),
  {
    // Tests pass functions to the page, so they use the names of both worlds.
    files: ['{samples,tests}/**/*.{js,mjs}'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
