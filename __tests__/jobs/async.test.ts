import os from 'node:os';
import timers from 'node:timers';
import threads from 'node:worker_threads';
import { CODES } from '../support/metrics';
import { createArray, createBlobs, PROBE_CALL_COUNT, shuffleArray, toCsr } from '../support/data';
import { DISTANCES } from '../support/reference-internal';

const large = createBlobs(4500, 100, 2);
const small = { ...createBlobs(60, 2, 3), yTrue: createBlobs(60, 2, 4).yPred };
const EACH = { SI: { multiOutput: true }, DHI: null, DI: null };
const { Worker } = threads;

let ClusteringMetric;
let passes;
let started;
/** Transforms the source code of the workers that are spawned next. */
let program;

// Each test gets a new pool, with a mocked core count of 3.
beforeEach(async () => {
  jest.resetModules();
  ({ ClusteringMetric } = await import('../../src'));
  passes = await import('../../src/geometry/pairwise/passes');
  [started, program] = [[], String];
  jest.spyOn(os, 'availableParallelism').mockReturnValue(3);
  jest.spyOn(threads, 'Worker').mockImplementation((source, options) => {
    const worker = new Worker(program(source), options);
    started.push(worker);
    jest.spyOn(worker, 'postMessage');
    return worker;
  });
});

afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all(started.map((worker) => worker.terminate()));
});

const countSentTiles = () => started.flatMap(({ postMessage }) => postMessage.mock.calls).length;
const replaceTileHandler = (code) => (source) =>
  `${source}; require('node:worker_threads').parentPort.onmessage = () => { ${code} }`;

/** Returns a distance that advances a mocked clock by 1 ms per call, with an event-loop monitor. */
function createSlowDistance(clock = (calls) => calls) {
  const monitor = { calls: 0, distance: (a, b) => (monitor.calls++, DISTANCES.euclidean(a, b)) };
  jest.spyOn(performance, 'now').mockImplementation(() => 1e9 + clock(monitor.calls));
  let [before, longest] = [0, 0];
  monitor.longestStall = () => Math.max(longest, monitor.calls - before);
  const tick = () => {
    [longest, before] = [monitor.longestStall(), monitor.calls];
    if (jest.isMockFunction(performance.now)) setImmediate(tick);
  };
  setImmediate(tick);
  return monitor;
}

test('getMetricsAsync equals the synchronous scores on small input, and spawns no worker', async () => {
  const onProgress = jest.fn();
  const scores = await new ClusteringMetric(small).getMetricsAsync(CODES, { onProgress });
  expect(scores).toEqual(new ClusteringMetric(small).getMetricsByListNames(CODES));
  expect(onProgress).toHaveBeenLastCalledWith(1);
  expect(started).toHaveLength(0);
});

test('compareAsync plans its candidates in time slices', async () => {
  const internal = await import('../../src/scoring/internal');
  const planning = jest.spyOn(internal, 'createInternalEvaluation');
  // Planning a candidate advances the mocked clock by 1 ms.
  jest.spyOn(performance, 'now').mockImplementation(() => 1e9 + planning.mock.calls.length);
  const candidates = new Map(createArray(200, (seed) => [seed, shuffleArray(small.yPred, seed)]));
  const comparison = new ClusteringMetric(small).compareAsync(candidates, ['SI']);
  await new Promise(setImmediate);
  expect(planning.mock.calls.length).toBeLessThan(50);
  await comparison;
  expect(planning).toHaveBeenCalledTimes(200);
});

describe.each([0, 2])('with %i workers', (workers) => {
  test.each([
    ['all pairs', large, EACH],
    ['pruning', createBlobs(4500, 100, 9), { SI: EACH.SI }],
    ['the quantized filter', createBlobs(4500, 100, 9, { spread: 0.2 }), { SI: EACH.SI, DI: null }],
    [
      'centroids',
      createBlobs(6000, 100, 2100),
      { SI: { distance: 'cosine' }, DI: { useModified: true } },
    ],
    ['density', createBlobs(2500, 100, 3), { DBCVI: null }],
    ['distance sets', createBlobs(2200, 200, 3), { CI: null, MRI: null, GAI: null }],
    // Addition is commutative, so only a cluster that spans three panels exposes the order.
    ['the order of many tiles', createBlobs(12_000, 8, 2), EACH],
  ])('%s is bit-identical to the synchronous result', async (_, data, dict) => {
    const progressValues = [];
    const onProgress = (progress) => progressValues.push(progress);
    const scores = await new ClusteringMetric(data).getMetricsAsync(dict, { workers, onProgress });
    expect(scores).toEqual(new ClusteringMetric(data).getMetricsByDict(dict));
    expect(started).toHaveLength(workers);
    expect(progressValues.length).toBeGreaterThan(1);
    expect(progressValues.every((progress, i) => progress > (progressValues[i - 1] ?? 0))).toBe(
      true,
    );
    expect(progressValues.at(-1)).toBe(1);
  });

  test('an abort rejects with its reason, and caches no partial result', async () => {
    const cm = new ClusteringMetric(large);
    const controller = new AbortController();
    const onProgress = () => controller.abort('abort reason');
    const promise = cm.getMetricsAsync(EACH, { workers, onProgress, signal: controller.signal });
    await expect(promise).rejects.toBe('abort reason');
    const expected = new ClusteringMetric(large).getMetricsByDict(EACH);
    expect(await cm.getMetricsAsync(EACH, { workers })).toEqual(expected);
  });

  test('concurrent calls return their own results', async () => {
    const datasets = [1, 2, 3].map((seed) => ({
      ...large,
      yPred: shuffleArray(large.yPred, seed),
    }));
    const jobs = datasets.map((data) =>
      new ClusteringMetric(data).getMetricsAsync(['SI'], { workers }),
    );
    expect(await Promise.all(jobs)).toEqual(
      datasets.map((data) => ({ SI: new ClusteringMetric(data).SI() })),
    );
  });
});

test('getMetricsAsync shares its cache with the synchronous methods', async () => {
  const pass = jest.spyOn(passes, 'reduceAllPairs');
  const cm = new ClusteringMetric(small);
  const { SI } = await cm.getMetricsAsync(['SI']);
  expect(cm.SI()).toBe(SI);
  cm.DHI();
  expect(pass).toHaveBeenCalledTimes(1);
});

describe('the worker pool', () => {
  const computeSilhouette = (options) =>
    new ClusteringMetric(large).getMetricsAsync(['SI'], options);

  test('spawns at most one worker per core, and reuses them', async () => {
    await Promise.all([1, 2, 3, 4, 5].map(() => computeSilhouette({ workers: 8 })));
    const before = countSentTiles();
    await computeSilhouette();
    expect([started.length, countSentTiles()]).toEqual([3, (6 * before) / 5]);
  });

  test('serializes only the tiles that a worker accepts', async () => {
    program = replaceTileHandler('');
    const controller = new AbortController();
    const jobs = [1, 2, 3, 4, 5].map(() =>
      computeSilhouette({ signal: controller.signal }).catch(String),
    );
    await computeSilhouette({ workers: 0 });
    expect(countSentTiles()).toBe(6);
    controller.abort('abort reason');
    expect(await Promise.all(jobs)).toEqual(jobs.map(() => 'abort reason'));
  });

  test('terminates its workers after the idle timeout', async () => {
    const setTimer = jest.spyOn(timers, 'setTimeout');
    await computeSilhouette({ workers: 1 });
    expect(setTimer.mock.results.at(-1).value.hasRef()).toBe(false);
    const terminate = jest.spyOn(started[0], 'terminate');
    setTimer.mock.lastCall[0]();
    expect(terminate).toHaveBeenCalled();
  });

  test('cancels the idle timeout if a job arrives', async () => {
    const [setTimer, clearTimer] = ['setTimeout', 'clearTimeout'].map((name) =>
      jest.spyOn(timers, name),
    );
    await computeSilhouette({ workers: 1 });
    const idleTimer = setTimer.mock.results.at(-1).value;
    await computeSilhouette({ workers: 1 });
    expect(clearTimer.mock.calls.some(([timer]) => timer === idleTimer)).toBe(true);
  });

  test.each([
    ['cannot be spawned', () => JSON.parse('{')],
    ['fails to load', () => 'throw new Error("broken")'],
  ])('falls back to the calling thread if a worker %s', async (_, failing) => {
    program = jest.fn(failing);
    expect(await computeSilhouette()).toEqual({ SI: new ClusteringMetric(large).SI() });
    expect(program).toHaveBeenCalled();
  });

  test.each(['throw new Error("broken")', 'process.exit(0)'])(
    'rejects if a worker runs %s during a job, and spawns a new one for the next call',
    async (failure) => {
      program = replaceTileHandler(failure);
      await expect(computeSilhouette({ workers: 1 })).rejects.toThrow('A worker failed');
      program = String;
      expect(await computeSilhouette({ workers: 1 })).toEqual({
        SI: new ClusteringMetric(large).SI(),
      });
      expect(started.at(-1).postMessage).toHaveBeenCalled();
    },
  );

  test("rejects with the cause if a worker's error event precedes its messages", async () => {
    // Node sends 'online' and errors on one port, and messages on another. A calling thread that is
    // blocked in the first event therefore receives the error before the worker's 'ready'.
    const blockThread = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    const start = threads.Worker.getMockImplementation();
    threads.Worker.mockImplementation((...args) => start(...args).on('online', blockThread));
    program = replaceTileHandler('throw new Error("broken")');
    await expect(computeSilhouette({ workers: 1 })).rejects.toMatchObject({
      message: 'A worker failed',
      cause: { message: 'broken' },
    });
  });
});

describe('the event loop', () => {
  const computeScore = (code, n, { distance }) =>
    new ClusteringMetric(createBlobs(n, 2, 2)).getMetricsAsync({ [code]: { distance } });

  test.each(['SI', 'DBCVI', 'CI', 'GAI'])(
    'is blocked by %s for only a few calls of a slow distance',
    async (code) => {
      const monitor = createSlowDistance();
      await computeScore(code, 150, monitor);
      expect(monitor.longestStall()).toBeLessThan(50);
    },
  );

  test('is blocked no longer by 50 concurrent calls, and a short one finishes first', async () => {
    const monitor = createSlowDistance();
    const outcomes = [];
    const sizes = [...Array(49).fill(30), 10];
    await Promise.all(
      sizes.map((n) => computeScore('SI', n, monitor).then(() => outcomes.push(n))),
    );
    expect(monitor.longestStall()).toBeLessThan(50);
    expect(outcomes[0]).toBe(10);
  });

  test.each([
    ['dense', (rows) => rows],
    ['sparse', toCsr],
  ])('is blocked for only a few long %s rows under cosine distance', async (_, convert) => {
    const parallelRows = await import('../../src/geometry/unit-rows/parallel-rows');
    const rowSpy = jest.spyOn(parallelRows, 'isRoundedToFloat32');
    const monitor = createSlowDistance();
    rowSpy.mockImplementation(() => (monitor.calls++, false));
    const yPred = createArray(200, (row) => row % 2);
    const X = convert(yPred.map((k, row) => new Array(5000).fill(1).fill(2 + k, row)));
    await new ClusteringMetric({ X, yPred }).getMetricsAsync({ SI: { distance: 'cosine' } });
    expect(monitor.calls).toBe(200);
    expect(monitor.longestStall()).toBeLessThan(30);
  });

  test('is not blocked if the clock is frozen', async () => {
    const monitor = createSlowDistance(() => 0);
    await computeScore('SI', 400, monitor);
    expect(monitor.longestStall()).toBeLessThan(monitor.calls / 10);
  });
});

describe('concurrent calls on one instance', () => {
  const PAIRS = (60 * 59) / 2 + PROBE_CALL_COUNT;

  /** Starts one call per limit, which aborts when its progress exceeds that limit. */
  async function runAbortingAt(...limits) {
    const monitor = createSlowDistance();
    const cm = new ClusteringMetric(small);
    const jobs = limits.map((limit) => {
      const controller = new AbortController();
      const onProgress = (progress) => progress > limit && controller.abort('aborted');
      const options = { onProgress, signal: controller.signal };
      return cm
        .getMetricsAsync({ SI: { distance: monitor.distance } }, options)
        .then(() => 'done', String);
    });
    return { outcomes: await Promise.all(jobs), monitor };
  }

  test('share one computation, and an abort rejects only its own call', async () => {
    const { outcomes, monitor } = await runAbortingAt(0.1, 1, 0.5, 1);
    expect([outcomes, monitor.calls]).toEqual([['aborted', 'done', 'aborted', 'done'], PAIRS]);
  });

  test('stop computing when all are aborted', async () => {
    const { outcomes, monitor } = await runAbortingAt(0.1, 0.3);
    for (let iteration = 0; iteration < 1000; iteration++) await new Promise(setImmediate);
    expect(outcomes).toEqual(['aborted', 'aborted']);
    expect(monitor.calls).toBeLessThan(PAIRS / 2);
  });

  test('an onProgress exception rejects only its own call; a distance error rejects all', async () => {
    const { distance } = createSlowDistance();
    const cm = new ClusteringMetric(small);
    const getStatuses = async (dict, ...options) => {
      const outcomes = await Promise.allSettled(
        options.map((each) => cm.getMetricsAsync(dict, each)),
      );
      return outcomes.map(({ status }) => status);
    };
    const onProgress = () => JSON.parse('{');
    expect(await getStatuses({ SI: { distance } }, { onProgress }, {})).toEqual([
      'rejected',
      'fulfilled',
    ]);
    expect(await getStatuses({ SI: { distance: () => -1 } }, {}, {})).toEqual([
      'rejected',
      'rejected',
    ]);
  });
});

test('getMetricsAsync copies per-call data before it returns', async () => {
  const yPred = [...small.yPred];
  const promise = new ClusteringMetric(small).getMetricsAsync({ SI: { yPred } });
  yPred.fill(0);
  expect(await promise).toEqual({ SI: new ClusteringMetric(small).SI() });
});

test('getMetricsAsync rejects on an abort just before or just after the call', async () => {
  const cm = new ClusteringMetric(small);
  await expect(cm.getMetricsAsync(['GAS'], { signal: AbortSignal.abort('early') })).rejects.toBe(
    'early',
  );
  const controller = new AbortController();
  const promise = cm.getMetricsAsync(['GAS'], { signal: controller.signal });
  controller.abort('late');
  await expect(promise).rejects.toBe('late');
});

test.each([
  [['nope'], {}, 'Unknown metric'],
  [['SI'], { workers: -1 }, 'workers is -1'],
  [['SI'], { signal: new AbortController() }, 'expected an AbortSignal'],
  [{ SI: { distance: () => -1 } }, {}, 'is -1'],
])('getMetricsAsync rejects invalid call %#', async (names, options, message) => {
  await expect(new ClusteringMetric(small).getMetricsAsync(names, options)).rejects.toThrow(
    message,
  );
});

test('getMetricsAsync rejects with AbortError on a React Native signal, which has no reason', async () => {
  const signal = Object.assign(new EventTarget(), { aborted: false });
  const cm = new ClusteringMetric(large);
  expect(await new ClusteringMetric(small).getMetricsAsync(['RaS'], { signal })).toHaveProperty(
    'RaS',
  );
  const onProgress = () =>
    Object.assign(signal, { aborted: true }).dispatchEvent(new Event('abort'));
  await expect(cm.getMetricsAsync(['SI'], { signal, onProgress })).rejects.toMatchObject({
    name: 'AbortError',
  });
});
