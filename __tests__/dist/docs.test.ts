import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { metrics } from '../../src/scoring/registry';
import { CODES, SUPPORT } from '../support/metrics';
import { ROOT, runScript } from '../support/processes';

const readPage = (path) => readFileSync(`${ROOT}/${path}`, 'utf8');
const docs = readdirSync(`${ROOT}/docs`, { recursive: true }).filter((name) =>
  name.endsWith('.md'),
);
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'bench/README.md',
  ...docs.map((name) => `docs/${name}`),
];
const extractCode = (page) =>
  [...readPage(page).matchAll(/^```js\n([^]*?)^```/gm)].map(([, code]) => code).join('\n');

// A page's code blocks run as one program. In `expression; // result`, "…" matches more digits.
test.each(PAGES.filter(extractCode))(
  'the code blocks of %s return the documented results',
  (page) => {
    const expected = [];
    const source = extractCode(page).replace(
      /^(?!const |import | )(.+); \/\/ (.+)$/gm,
      (_, expression, result) => {
        const pattern = result.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll('…', '\\d*');
        expected.push(expect.stringMatching(new RegExp(`^${pattern}$`)));
        return `shown.push(inspect(${expression}, { breakLength: Infinity, compact: true, depth: 4 }));`;
      },
    );
    const output = runScript(`import { inspect } from 'node:util'; const shown = [];
    ${source}
    console.log('\\n' + JSON.stringify(shown));`);
    expect(expected.length).toBeGreaterThan(0);
    expect(JSON.parse(output.trim().split('\n').at(-1))).toEqual(expected);
  },
);

test('the metric tables match SUPPORT, and list each metric once', () => {
  const toNumber = (text) => Number(text.replace('−', '-').replace('∞', 'Infinity'));
  const rows = PAGES.filter((page) => page.startsWith('docs/metrics/'))
    .flatMap((page) => [
      ...readPage(page).matchAll(
        /^\| (\w+) +\| `(\w+)` +\|.*\| (\S+) to (\S+) +\| (higher|lower) +\|$/gm,
      ),
    ])
    .map(([, code, name, min, max, better]) => {
      return [code, name, [min, max].map(toNumber), better === 'higher' ? 'max' : 'min'];
    });
  const expected = CODES.map((code) => [
    code,
    SUPPORT[code].name,
    SUPPORT[code].range,
    SUPPORT[code].type,
  ]);
  expect(rows.sort()).toEqual(expected.sort());
});

test("the formula tables list each metric's fallback", () => {
  const text = PAGES.filter((page) => page.startsWith('docs/metrics/'))
    .map(readPage)
    .join('\n');
  for (const { code, fallback } of Object.values(metrics)) {
    const shown = String(fallback ?? '')
      .replace('-', '−')
      .replace('10000000000', '1e10');
    expect(text).toMatch(new RegExp(`^\\| ${code} +\\| .*\\| ${shown} +\\|$`, 'm'));
  }
});

test('api.md documents every export', () => {
  const entries = readPage('src/labels.ts') + readPage('src/index.ts');
  const names = [...entries.matchAll(/\{ (.+) \}/g)].flatMap(([, list]) => list.split(', '));
  expect(names).toContain('ClusteringMetric');
  expect(names.filter((name) => !readPage('docs/api.md').includes(`\`${name}`))).toEqual([]);
});

test('every relative link resolves to a file and a heading', () => {
  const listAnchors = (path) =>
    [...readPage(path).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)].map(([, to, anchor]) => [
      to ? `${dirname(page)}/${to}` : page,
      anchor,
    ]),
  );
  expect(links.length).toBeGreaterThan(PAGES.length);
  const isValidLink = ([path, anchor]) =>
    existsSync(`${ROOT}/${path}`) && (!anchor || listAnchors(path).includes(anchor));
  expect(links.filter((link) => !isValidLink(link))).toEqual([]);
});
