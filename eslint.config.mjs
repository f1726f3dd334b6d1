import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// A directory may import only from later ones. contingency/ and geometry/ are independent.
const entries = ['index$', 'labels$', 'full-clustering-metric', 'clustering-metric'];
const directories = ['scoring', 'contingency', 'geometry', 'jobs', 'distance', 'input', 'numeric'];
const restrictImports = (files, names) => ({
  files,
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: `^(\\.\\./)+(${names.join('|')})(/|$)`, message: 'See docs/architecture.md.' },
        ],
      },
    ],
  },
});
const layering = [
  ...directories.map((directory, i) =>
    restrictImports([`src/${directory}/**`], [...entries, ...directories.slice(0, i)]),
  ),
  restrictImports(['src/contingency/**'], [...entries, 'scoring', 'geometry', 'jobs', 'distance']),
  {
    files: ['src/{metric,errors}.ts'],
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
