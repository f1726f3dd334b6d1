import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './support/processes';

const listImports = (file) =>
  ts
    .preProcessFile(readFileSync(`${ROOT}/src/${file}`, 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(dirname(file), fileName))
    .map((path) => (existsSync(`${ROOT}/src/${path}.ts`) ? `${path}.ts` : `${path}/index.ts`));

// ESLint enforces the order of the directories; this covers the files within each.
test('src has no import cycle, including type imports', () => {
  const files = readdirSync(`${ROOT}/src`, { recursive: true }).filter((f) => f.endsWith('.ts'));
  const retained = new Map(files.map((file) => [file, listImports(file)]));
  expect(retained.get('index.ts')).toContain('full-clustering-metric.ts');
  for (let before; retained.size !== before;) {
    before = retained.size;
    const imported = new Set([...retained.values()].flat());
    for (const [file, imports] of retained) {
      if (!imported.has(file) || !imports.some((other) => retained.has(other)))
        retained.delete(file);
    }
  }
  expect([...retained.keys()]).toEqual([]);
});

test('labels.ts imports nothing from geometry/, jobs/ or distance/, including types', () => {
  const listGeometryImports = (entry) => {
    const files = new Set([entry]);
    for (const file of files) for (const other of listImports(file)) files.add(other);
    return [...files].filter((file) => /^(geometry|jobs|distance)\//.test(file));
  };
  expect(listGeometryImports('index.ts')).toContain('distance/tile.ts');
  expect(listGeometryImports('labels.ts')).toEqual([]);
});
