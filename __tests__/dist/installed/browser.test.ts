/** `npm run test:browser` bundles the built package, and runs it in the `chromium` on PATH. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { ClusteringMetric } from '../../../src';
import { expectScores } from '../../support/metrics';
import { createBlobs } from '../../support/data';
import { ROOT, runCommand } from '../../support/processes';

const FIVE = ['GAS', 'RaS', 'HS', 'CS', 'MIS'];
const small = { ...createBlobs(500, 5, 4), yTrue: createBlobs(500, 5, 3).yPred };
const large = createBlobs(12_000, 8, 2, { spread: 0.1 });
const POLICIES = {
  '/strict': "default-src 'self'",
  '/no-workers': "default-src 'self' 'wasm-unsafe-eval'",
  '/trusted-types': "require-trusted-types-for 'script'",
};
const [, importMap] = readFileSync(`${ROOT}/docs/long-jobs.md`, 'utf8').match(
  /```html\n([^]*?)```/,
);
let browser;
let server;

beforeAll(async () => {
  const contents =
    "import { ClusteringMetric } from 'clustering-metric'; self.Metric = ClusteringMetric;";
  const options = { bundle: true, minify: true, target: 'es2025', write: false };
  const [app] = buildSync({ stdin: { contents, resolveDir: ROOT }, ...options }).outputFiles;
  server = createServer(({ url }, response) => {
    if (url === '/app.js')
      return response.setHeader('content-type', 'text/javascript').end(app.text);
    if (url.startsWith('/node_modules/')) {
      const file = ROOT + url.replace('/node_modules/clustering-metric', '');
      return response.setHeader('content-type', 'text/javascript').end(readFileSync(file));
    }
    if (url === '/no-bundler')
      return response.setHeader('content-type', 'text/html').end(importMap);
    if (POLICIES[url]) response.setHeader('content-security-policy', POLICIES[url]);
    response.setHeader('content-type', 'text/html').end('<script src="/app.js"></script>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const executablePath = runCommand('which', ['chromium']).trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
});

afterAll(async () => {
  await browser?.close();
  server?.close();
});

/** Runs `task` in a new page, on an instance that is constructed there from `data`. */
async function runInPage(path, data, task) {
  const page = await browser.newPage();
  let workers = 0;
  page.on('worker', () => workers++);
  await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
  const result = await page.evaluate(`(${task})(new Metric(${JSON.stringify(data)}))`);
  await page.close();
  return { result, workers };
}

test.each(['/', '/strict'])(
  'the core scores and SI match Node on the main thread of %s',
  async (path) => {
    const { result } = await runInPage(path, small, (cm) => [
      cm.GAS(),
      cm.RaS(),
      cm.HS(),
      cm.CS(),
      cm.MIS(),
      cm.SI(),
    ]);
    const cm = new ClusteringMetric(small);
    expectScores(
      result,
      [...FIVE, 'SI'].map((code) => cm[code]()),
    );
  },
);

test('getMetricsAsync uses workers and reports progress without cross-origin isolation', async () => {
  const { result, workers } = await runInPage('/', large, async (cm) => {
    const progressValues = [];
    const { SI } = await cm.getMetricsAsync(['SI'], {
      workers: 2,
      onProgress: (progress) => progressValues.push(progress),
    });
    return { SI, progressValues, isolated: self.crossOriginIsolated };
  });
  expectScores(result, { SI: new ClusteringMetric(large).SI() });
  expect([workers, result.isolated, result.progressValues.at(-1)]).toEqual([2, false, 1]);
  expect(result.progressValues.length).toBeGreaterThan(1);
});

test('getMetricsAsync rejects with the abort reason, and a later call succeeds', async () => {
  const { result } = await runInPage('/', large, async (cm) => {
    const controller = new AbortController();
    const options = {
      workers: 2,
      signal: controller.signal,
      onProgress: () => controller.abort('abort reason'),
    };
    const reason = await cm.getMetricsAsync(['SI'], options).catch((error) => error);
    return { reason, ...(await cm.getMetricsAsync(['SI'], { workers: 0 })) };
  });
  expect(result.reason).toBe('abort reason');
  expectScores(result, { SI: new ClusteringMetric(large).SI() });
});

test.each(Object.keys(POLICIES))(
  'getMetricsAsync runs on the main thread under the security policy of %s',
  async (path) => {
    const { result, workers } = await runInPage(path, large, (cm) => cm.getMetricsAsync(['SI']));
    expectScores(result, { SI: new ClusteringMetric(large).SI() });
    expect(workers).toBe(0);
  },
);

test('the documented import map loads the package and both dependencies', async () => {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/no-bundler`);
  const dict = { MAS: null, SI: { sampleSize: 50 } };
  const scores = await page.evaluate(`import('clustering-metric').then(({ ClusteringMetric }) =>
    new ClusteringMetric(${JSON.stringify(small)}).getMetricsByDict(${JSON.stringify(dict)}))`);
  expectScores(scores, new ClusteringMetric(small).getMetricsByDict(dict));
});
