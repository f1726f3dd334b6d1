/** Tests the declarations in dist through the TypeScript language service. */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ts from 'typescript';
import { ClusteringMetric } from '../../src';
import { ClusteringMetric as LabelScores } from '../../src/labels';
import { CODES, DISTANCE_SET, SUPPORT } from '../support/metrics';
import { ROOT } from '../support/processes';

/** Returns the hover text of a call to each method. */
function getHovers(methods) {
  const file = `${ROOT}/hover.ts`;
  const text = `import { ClusteringMetric } from './dist/index'; const cm = new ClusteringMetric();
    ${methods.map((method) => `cm.${method}();`).join('')}`;
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getCompilationSettings: () => ({ strict: true, types: [] }),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => [file],
    getScriptVersion: () => '1',
    getScriptSnapshot: (path) =>
      ts.ScriptSnapshot.fromString(path === file ? text : ts.sys.readFile(path)),
  });
  return methods.map((method) => {
    const info = service.getQuickInfoAtPosition(file, text.indexOf(`.${method}(`) + 1);
    return {
      signature: ts.displayPartsToString(info.displayParts),
      doc: ts.displayPartsToString(info.documentation).replace(/\s+/g, ' '),
      tags: info.tags?.map(({ name }) => name),
    };
  });
}

function listMethods({ prototype }) {
  const levels = [prototype, Object.getPrototypeOf(prototype)];
  return levels
    .flatMap((level) => (level === Object.prototype ? [] : Object.getOwnPropertyNames(level)))
    .filter((name) => name !== 'constructor' && prototype[name]);
}

/** Returns the compile errors of an app that installs the built package and emits declarations. */
function getCompileErrors(source, lib) {
  const app = mkdtempSync(join(tmpdir(), 'clustering-metric-'));
  for (const part of ['package.json', 'dist']) {
    cpSync(`${ROOT}/${part}`, `${app}/node_modules/clustering-metric/${part}`, { recursive: true });
  }
  const files = ['app.mts', 'app.cts'].map((name) => join(app, name));
  for (const file of files) writeFileSync(file, source);
  const module = ts.ModuleKind.NodeNext;
  const program = ts.createProgram(files, {
    strict: true,
    declaration: true,
    module,
    types: [],
    lib,
  });
  const errors = ts.getPreEmitDiagnostics(program);
  rmSync(app, { recursive: true });
  return errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
}

const getHoverDocs = (methods) => getHovers(methods).map(({ doc }) => doc);

test('every method has a doc comment', () => {
  const methods = listMethods(ClusteringMetric);
  expect(methods.length).toBeGreaterThan(2 * CODES.length);
  const docs = getHoverDocs(methods);
  expect(methods.filter((_, i) => !docs[i])).toEqual([]);
});

test('the hover text of each metric and alias has its range, direction and source', () => {
  const formatRange = ([min, max]) => {
    const interval = `${min > -Infinity ? '[' : '('}${min}, ${max}${max < Infinity ? ']' : ')'}`;
    return `Range: ${interval.replaceAll('Infinity', '∞').replace('-', '−')}`;
  };
  const endings = CODES.map((code) => {
    const { range, type } = SUPPORT[code];
    const better = type === 'max' ? 'higher' : 'lower';
    return expect.stringContaining(`${formatRange(range)}; ${better} is better. Source: `);
  });
  expect(getHoverDocs(CODES)).toEqual(endings);
  expect(getHoverDocs(CODES.map((code) => SUPPORT[code].name))).toEqual(endings);
});

test('the hover text of each metric shows both signatures', () => {
  expect(getHovers(CODES).map(({ signature }) => signature)).toEqual(
    CODES.map(() => expect.stringMatching(/\[options\?: .*\[(yTrue|X): \w+, yPred: Labels, /s)),
  );
});

test('the main methods have @param, @returns and @throws tags', () => {
  const core = ['GAS', 'RaS', 'HS', 'CS', 'MIS'];
  const reports = ['classReport', 'clusterReport', 'sampleReport'];
  for (const { tags } of getHovers([
    ...core,
    'SI',
    ...DISTANCE_SET,
    ...reports,
    'compare',
    'compareAsync',
    'getMetricsAsync',
  ])) {
    expect(tags).toEqual(expect.arrayContaining(['param', 'returns', 'throws']));
  }
});

test('the declarations have no generic typed arrays, which would require TypeScript 5.7', () => {
  const text = ts.sys.readDirectory(`${ROOT}/dist`, ['.d.ts']).map((file) => ts.sys.readFile(file));
  expect(text.join()).toContain('Float64Array');
  expect(text.join().match(/\dArray</g)).toBeNull();
});

test.each([
  ['clustering-metric', ClusteringMetric, ['lib.es2022.d.ts', 'lib.dom.d.ts']],
  ['clustering-metric/labels', LabelScores, ['lib.es2022.d.ts']],
])('a client can emit declarations for every export of %s', (entry, Class, lib) => {
  const exported = listMethods(Class).map((name) => {
    return `export const ${name} = cm.${name}, bound${name} = cm.${name}.bind(cm);`;
  });
  const source = `import * as library from '${entry}';
    const cm = new library.ClusteringMetric();
    ${exported.join('\n')}
    export const { fromCounts, fromContingencyMatrix } = library.ClusteringMetric;
    export const make = (...args: ConstructorParameters<typeof library.ClusteringMetric>) => args[0];
    export const align = library.alignLabels.bind(null);`;
  expect(getCompileErrors(source, lib)).toEqual([]);
});
