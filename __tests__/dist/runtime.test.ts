/** Tests the built package in child processes. */
import { availableParallelism } from 'node:os';
import { runWithResourceLimit, runScript } from '../support/processes';

test.each([
  ['module', "const { ClusteringMetric } = await import('clustering-metric');"],
  ['commonjs', "const { ClusteringMetric } = require('clustering-metric');"],
])(
  'loading as %s has no side effects, and idle workers do not keep the process alive',
  (type, load) => {
    const source = `(async () => {
    const events = [];
    process.on('worker', () => events.push('worker'));
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct: (Module, args) => (events.push('compile'), new Module(...args)),
    });
    ${load}
    events.push('loaded');
    const yPred = new Int32Array(12000).map((_, row) => row % 2);
    const cm = new ClusteringMetric({ X: Array.from(yPred, (k, row) => [k, row / 1e9]), yPred });
    const { DI } = await cm.getMetricsAsync(['DHI', 'DI'], { workers: 2 });
    console.log(...events, Math.round(DI));
  })();`;
    const workers = 'worker '.repeat(Math.min(2, availableParallelism()));
    expect(runScript(source, type)).toBe(`loaded compile ${workers}83347\n`);
  },
);

test('UndefinedMetricError passes instanceof across the ESM and CommonJS builds', () => {
  const source = `import { createRequire } from 'node:module';
    import * as esm from 'clustering-metric';
    const cjs = createRequire(process.cwd() + '/')('clustering-metric');
    for (const [a, b] of [[esm, cjs], [cjs, esm]]) {
      try {
        new a.ClusteringMetric([0], [0], { forceFinite: false }).GAS();
      } catch (error) {
        console.log(a.ClusteringMetric === b.ClusteringMetric, error instanceof b.UndefinedMetricError);
      }
    }
    console.log(new Error() instanceof esm.UndefinedMetricError, null instanceof esm.UndefinedMetricError);`;
  expect(runScript(source)).toBe('false true\nfalse true\nfalse false\n');
});

test("getMetricsAsync runs on the calling thread under Node's permission model", () => {
  const source = `const yPred = new Int32Array(12000).map((_, row) => row % 2);
    const cm = new ClusteringMetric({ X: Array.from(yPred, (k) => [k, 0]), yPred });
    console.log(process.permission.has('worker'), await cm.getMetricsAsync(['SI', 'DHI']));`;
  const flags = "--permission --allow-fs-read='*'";
  expect(runWithResourceLimit(source, { flags })).toBe('false { SI: 1, DHI: 0 }');
});

test.each([
  ["node:test's", "(await import('node:test')).mock.timers.enable()"],
  ["sinon's", "(await import('@sinonjs/fake-timers')).default.install()"],
])('getMetricsAsync resolves under %s fake timers', (_, install) => {
  const source = `${install};
    const { ClusteringMetric } = await import('clustering-metric');
    for (const n of [6, 12000]) {
      const yPred = new Int32Array(n).map((_, row) => row % 2);
      const cm = new ClusteringMetric({ X: Array.from(yPred, (k) => [k, 0]), yPred });
      console.log(await cm.getMetricsAsync(['SI', 'DHI']));
    }`;
  expect(runScript(source)).toBe('{ SI: 1, DHI: 0 }\n'.repeat(2));
});

test.each([
  ['module', (entry) => `(await import('${entry}'))`],
  ['commonjs', (entry) => `require('${entry}')`],
])('as %s, the main class extends the class of the labels entry point', (type, load) => {
  const source = `const Full = ${load('clustering-metric')}.ClusteringMetric;
    const Small = ${load('clustering-metric/labels')}.ClusteringMetric;
    console.log(new Full() instanceof Small, Full.name, Small.name, 'SI' in new Small());`;
  expect(runScript(source, type)).toBe('true ClusteringMetric ClusteringMetric false\n');
});

test('SI of 4 rows does not compile the kernel', () => {
  const source = `import { ClusteringMetric } from './dist/index.js';
    WebAssembly.Module = function () { console.log('compile'); };
    console.log(new ClusteringMetric({ X: [[0], [0], [5], [5]], yPred: [0, 0, 1, 1] }).SI());`;
  expect(runScript(source)).toBe('1\n');
});
