import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { ROOT, runCommand } from '../support/processes';

let printed;

beforeAll(() => {
  const [, ...parts] = runCommand(process.execPath, ['examples/run-all.ts']).split(
    /^# examples\/(.+)\.ts$/m,
  );
  printed = Object.fromEntries(
    parts.flatMap((part, i) => (i % 2 ? [] : [[part, parts[i + 1].trim()]])),
  );
});

test('run-all runs every example', () => {
  const files = readdirSync(`${ROOT}/examples`).filter((name) => name.endsWith('.ts'));
  expect([...Object.keys(printed), 'run-all'].map((name) => `${name}.ts`).sort()).toEqual(files);
});

test("gamma-score and homogeneity-score print the same lines as permetrics' scripts", () => {
  expect(printed['gamma-score'].split('\n')).toEqual([
    '--- 1. BASIC GAMMA SCORE EXAMPLE ---',
    'Gamma Score: 0.6000',
    '',
    '--- 2. RAND SCORE AFFINE TRANSFORMATION CHECK ---',
    'Direct GAS:  0.6',
    '2*RaS - 1:   0.6000000000000001',
    'Are they exact? true',
  ]);
  expect(printed['homogeneity-score'].split('\n')).toEqual([
    '--- 1. BASIC HOMOGENEITY SCORE EXAMPLE ---',
    'Homogeneity Score: 1',
    '',
    '--- 2. OVER-SPLITTING EXAMPLE ---',
    'Oversplit HS: 1',
  ]);
});

test('iris-kmeans prints a matched accuracy of 134 in 150', () => {
  expect(printed['iris-kmeans']).toMatch(/^ARS {2}0\.7302 .*\nMAS {2}0\.8933 /m);
  expect(printed['iris-kmeans']).toMatch(/│ 50 +│ 'setosa' +│ 1 +│ 1 +│ 0\.798/);
});

test("choose-k prints the best k, and writes the README's plot", () => {
  expect(printed['choose-k']).toMatch(/^best +k=2 +k=3 +k=2 +k=3$/m);
  const read = (path) => readFileSync(`${ROOT}/${path}`, 'utf8');
  expect(read('examples/output/silhouettes.svg')).toBe(read('docs/images/silhouettes.svg'));
  expect(read('examples/output/contingency.svg')).toContain('>versicolor<');
});

test('compare-labelings prints the indexes of two labelings, and their VIS in bits', () => {
  expect(printed['compare-labelings'].split('\n')).toEqual([
    'separated: CI 0.0000, MRI 0.1111, GPI 0.0000',
    'interleaved: CI 0.9412, MRI 1.8000, GPI 0.4000',
    'VIS: 2 bits',
  ]);
});

test('tf-idf prefers one cluster per topic', () => {
  expect(printed['tf-idf']).toMatch(/^best k = 3, ARS 1$/m);
});

test('deduplication estimates precision and recall, which unlabeled overestimates', () => {
  const [byName, byAddress, nameEstimate, addressEstimate, unlabeledEstimate] = Array.from(
    printed.deduplication.matchAll(/precision (\S+) +recall (\S+)/g),
    (match) => match.slice(1).map(Number),
  );
  expect([...nameEstimate, ...addressEstimate]).toEqual(
    [...byName, ...byAddress].map((value) => expect.closeTo(value, 1)),
  );
  expect(unlabeledEstimate[0] - byName[0]).toBeGreaterThan(0.1);
  expect(printed.deduplication).toMatch(/^[1-9]\d+ entities are right by address/m);
});

test('duckdb-counts prints 100 million rows and a matched accuracy of 0.703', () => {
  expect(printed['duckdb-counts']).toMatch(/^100,000,000 rows[^]*MAS {2}0\.7030$/);
});

test('progress prints its scores, or exits with code 130 on SIGINT', async () => {
  expect(printed.progress).toMatch(/Silhouette 0\.3\d+, Dunn 0\.9\d+$/);
  const child = spawn(process.execPath, ['examples/progress.ts', '100000'], { cwd: ROOT });
  let output = '';
  child.stdout.on('data', (text) => (output += text)).once('data', () => child.kill('SIGINT'));
  expect(await once(child, 'close')).toEqual([130, null]);
  expect(output).toMatch(/Stopped\n$/);
});
