/** @jest-environment jsdom */
import { ClusteringMetric } from '../../src';
import { createBlobs } from '../support/data';

const data = createBlobs(4500, 100, 2);

afterEach(() => jest.restoreAllMocks());

test.each([
  ["with Node's modules", process.getBuiltinModule.bind(process)],
  ['with nothing but timers', () => undefined],
  ["where asking for a module throws, as in Next.js's edge runtime", () => JSON.parse('{')],
])('getMetricsAsync yields and resolves under jsdom, %s', async (_, getBuiltinModule) => {
  expect(globalThis.MessageChannel).toBeUndefined();
  jest.spyOn(process, 'getBuiltinModule').mockImplementation(getBuiltinModule);
  const onProgress = jest.fn();
  const scores = await new ClusteringMetric(data).getMetricsAsync(['SI'], { onProgress });
  expect(scores).toEqual({ SI: new ClusteringMetric(data).SI() });
  expect(onProgress.mock.calls.length).toBeGreaterThan(1);
});
