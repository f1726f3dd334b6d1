/** `npm run test:package`. It needs the registry, and the git URL installs the last commit. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { ROOT, runCommand, runScript } from '../../support/processes';

const scratch = mkdtempSync(join(tmpdir(), 'clustering-metric-'));
let tarball;

beforeAll(() => {
  tarball = join(
    scratch,
    runCommand('npm', ['pack', '--pack-destination', scratch]).trim().split('\n').at(-1),
  );
});

afterAll(() => rmSync(scratch, { recursive: true }));

test('publint and attw report no problems', () => {
  expect(runCommand('npx', ['publint', '--strict', tarball])).toContain('All good');
  expect(runCommand('npx', ['attw', tarball])).toContain('No problems found');
});

test.each([
  ['npm pack', () => tarball],
  ['a git URL', () => `git+${pathToFileURL(ROOT)}`],
])('both entry points load by import and require after installing from %s', (_, source) => {
  const app = mkdtempSync(join(scratch, 'app-'));
  writeFileSync(join(app, 'package.json'), '{}');
  runCommand('npm', ['install', source()], { cwd: app });
  const use = 'console.log(new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).GAS());';
  for (const entry of ['clustering-metric', 'clustering-metric/labels']) {
    const imported = `import { ClusteringMetric } from '${entry}'; ${use}`;
    const required = `const { ClusteringMetric } = require('${entry}'); ${use}`;
    expect(runScript(imported, 'module', app)).toBe('0.6\n');
    expect(runScript(required, 'commonjs', app)).toBe('0.6\n');
  }
});

test('every relative link in the docs resolves within the package', () => {
  const files = runCommand('tar', ['-tzf', tarball]).trim().split('\n');
  const links = files
    .filter((file) => file.endsWith('.md'))
    .flatMap((page) =>
      [...runCommand('tar', ['-xOzf', tarball, page]).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(
        ([, to]) => join(page, '..', to),
      ),
    );
  expect(links).toContain('package/docs/api.md');
  expect(links.filter((link) => !files.includes(link))).toEqual([]);
});

// The limits detect accidental growth. Do not trade clarity to meet them.
test.each([
  ['*', 'clustering-metric', 67_000],
  ['{ ClusteringMetric }', 'clustering-metric/labels', 19_000],
  ['{ alignLabels }', 'clustering-metric', 2_000],
  ['{ labelsFromGroups }', 'clustering-metric', 2_000],
  ['{ alignLabels }', 'clustering-metric/labels', 2_000],
  ['{ labelsFromGroups }', 'clustering-metric/labels', 2_000],
])(
  '%s from %s, minified and gzipped with dependencies, is within %i bytes',
  (names, entry, cap) => {
    const stdin = { contents: `export ${names} from '${entry}';`, resolveDir: ROOT };
    const options = { bundle: true, minify: true, format: 'esm', write: false };
    const [bundle] = buildSync({ stdin, ...options }).outputFiles;
    expect(gzipSync(bundle.contents, { level: 9 }).length).toBeLessThanOrEqual(cap);
  },
);
