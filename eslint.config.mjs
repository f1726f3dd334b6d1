import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const entries = ['index$', 'labels$', 'full-clustering-metric', 'clustering-metric'];

// A module may import only from its own directory and from later entries of these two lists.
const directories = ['scoring', 'contingency', 'geometry', 'jobs', 'distance', 'input', 'numeric'];
const geometryModules = [
  ...['metrics', 'caches', 'planners'],
  ...['nearest-cluster', 'separation', 'sorting', 'sparse', 'density', 'scatter', 'ranks'],
  ...['centroids', 'pairwise'],
  ...['unit-rows', 'subsample', 'tiling', 'partition'],
];

const restrictImports = (files, names) => ({
  files,
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: [{ regex: `^${names.join('|^')}`, message: 'See docs/architecture.md.' }] },
    ],
  },
});
const matchAncestors = (names) => names.map((name) => `(\\.\\./)+${name}(/|$)`);
const aboveGeometry = matchAncestors([...entries, 'scoring', 'contingency']);
const layering = [
  ...directories.map((directory, i) =>
    restrictImports(
      [`src/${directory}/**`],
      matchAncestors([...entries, ...directories.slice(0, i)]),
    ),
  ),
  restrictImports(
    ['src/contingency/**'],
    matchAncestors([...entries, 'scoring', 'geometry', 'jobs', 'distance']),
  ),
  ...geometryModules.flatMap((module, i) => {
    const above = geometryModules.slice(0, i);
    return [
      restrictImports([`src/geometry/${module}/**`], [...aboveGeometry, ...matchAncestors(above)]),
      restrictImports(
        [`src/geometry/${module}.ts`],
        [...aboveGeometry, ...above.map((name) => `\\./${name}(/|$)`)],
      ),
    ];
  }),
  {
    files: ['src/{metric-definition,errors}.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: ['.*'] }] },
  },
];

export default defineConfig(
  globalIgnores(['dist', 'coverage', 'src/**/generated']),
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ['src/**/*.ts'],
    ignores: ['src/distance/simd/assembly/**'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { 'no-console': 'error', curly: ['error', 'multi-line'] },
  },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: ['__tests__/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'ExpressionStatement > CallExpression:matches([callee.object.name=fc][callee.property.name=assert], [callee.name=/^forAll/])',
          message: 'fc.assert is asynchronous. Return or await its promise.',
        },
      ],
    },
  },
  layering,
);
