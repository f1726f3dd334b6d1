/**
 * Converts the contingency table to public results: new objects, with the original labels, sorted.
 */
import { formatCount } from '../errors';
import { compareLabels, type Label } from '../input/labels/labeling';
import { MAX_DENSE_CELLS, MAX_LABELS, assertWithinLimit } from '../input/limits';
import type { ContingencyCache } from './contingency-cache';
import type { ContingencyTable } from './table';
import type { PairCounts } from './pair-confusion';

/** One non-zero cell. `predLabel` is null only for noise under `noiseLabel: null`. */
export type Count = [trueLabel: Label, predLabel: Label | null, count: number];

export interface ContingencyMatrix {
  /** The label of each row, sorted. */
  classes: Label[];
  /** The label of each column, sorted. */
  clusters: (Label | null)[];
  /** `matrix[i][j]` samples are in `classes[i]` and `clusters[j]`. */
  matrix: number[][];
}

export function listCounts(table: ContingencyTable): Count[] {
  const { rowStarts, columns, counts, cellSamples } = table;
  // Only counted noise under `noise: 'singletons'` can exceed this.
  assertWithinLimit('counts()', table.clusterCount, 'clusters', MAX_LABELS, "Use noise: 'cluster'");
  assertWithinLimit(
    'counts()',
    counts.length,
    'non-zero cells',
    MAX_DENSE_CELLS,
    'Use classReport()',
  );
  const list: Count[] = [];
  for (const { code: row, label: trueLabel } of listSortedClasses(table)) {
    const rowCounts: Count[] = [];
    for (let cell = rowStarts[row]; cell < rowStarts[row + 1]; cell++) {
      for (let copy = 0; copy < cellSamples[cell] / counts[cell]; copy++) {
        rowCounts.push([
          trueLabel,
          formatSingletonLabel(table.clusterLabel(columns[cell]), copy),
          counts[cell],
        ]);
      }
    }
    for (const count of rowCounts.sort((a, b) => compareLabels(a[1], b[1]))) list.push(count);
  }
  return list;
}

export function toDenseMatrix(table: ContingencyTable): ContingencyMatrix {
  const { classCount, clusterCount, rowStarts, columns, counts } = table;
  const subject = `A ${formatCount(classCount)} × ${formatCount(clusterCount)} matrix`;
  const hint = 'Use counts() or classReport()';
  assertWithinLimit(subject, classCount * clusterCount, 'cells', MAX_DENSE_CELLS, hint);
  const classes = listSortedClasses(table);
  const clusters = listSortedGroups(
    (code, copy) => formatSingletonLabel(table.clusterLabel(code), copy),
    table.clusterSizes,
    table.clusterSamples,
  );
  const byColumn = new Float64Array(table.clusterSizes.length);
  const matrix = classes.map(({ code: row }) => {
    const [from, to] = [rowStarts[row], rowStarts[row + 1]];
    for (let cell = from; cell < to; cell++) byColumn[columns[cell]] = counts[cell];
    const entries = clusters.map(({ code }) => byColumn[code]);
    for (let cell = from; cell < to; cell++) byColumn[columns[cell]] = 0;
    return entries;
  });
  return {
    classes: classes.map(({ label }) => label),
    clusters: clusters.map(({ label }) => label),
    matrix,
  };
}

export function toPairCounts({ pairs: { yy, yn, ny, nn } }: ContingencyCache): PairCounts {
  return { yy, yn, ny, nn };
}

export function mapClustersToClasses({
  table,
  matching,
}: ContingencyCache): Map<Label | null, Label> {
  const classes = new Map<Label | null, Label>();
  for (const { code, label } of listSortedGroups(table.clusterLabel, table.clusterSizes)) {
    const row = matching.rowOfColumn[code];
    if (row >= 0) classes.set(label, table.classLabel(row) as Label);
  }
  return classes;
}

interface LabeledGroup<Name = Label | null> {
  readonly code: number;
  readonly label: Name;
}

export function listSortedClasses(
  table: ContingencyTable,
  sizes = table.classSizes,
): LabeledGroup<Label>[] {
  return listSortedGroups(table.classLabel, sizes) as LabeledGroup<Label>[];
}

/**
 * Lists the non-empty groups in label order. A code of counted singletons yields one per sample.
 */
export function listSortedGroups(
  getLabel: (code: number, copy: number) => Label | null,
  sizes: Float64Array,
  samples = sizes,
): LabeledGroup[] {
  const groups: LabeledGroup[] = [];
  for (let code = 0; code < sizes.length; code++) {
    for (let copy = 0; copy * sizes[code] < samples[code]; copy++) {
      groups.push({ code, label: getLabel(code, copy) });
    }
  }
  return groups.sort((a, b) => compareLabels(a.label, b.label));
}

function formatSingletonLabel(label: Label | null, copy: number): Label | null {
  return copy === 0 ? label : `${label}:${copy}`;
}
