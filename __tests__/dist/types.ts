// Compiled against the built declarations, and never run.
import { vectorFromArray } from 'apache-arrow';
import { alignLabels, ClusteringMetric, labelsFromGroups, type Label } from 'clustering-metric';
import type { ClusterRow, ContingencyMatrix, PairCounts } from 'clustering-metric';
import type {
  AlignOptions,
  AsyncOptions,
  AverageOptions,
  BetaOptions,
  CompareOptions,
  Data,
  DensityOptions,
  DeterminantOptions,
  Distance,
  DunnOptions,
  Settings,
  SilhouetteOptions,
} from 'clustering-metric';
import { ClusteringMetric as LabelScores, type ClassRow } from 'clustering-metric/labels';
import { Matrix } from 'ml-matrix';
import ndarray from 'ndarray';
import { Tensor } from 'onnxruntime-common';

type Same<A, B> = [A, B] extends [B, A] ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(proof: Same<Actual, Expected>): void;
};
declare const byId: Record<string, string>;
declare const flag: boolean;
declare const storedNames: string[];

const cm = new ClusteringMetric(vectorFromArray([0, 1]), labelsFromGroups([[0]], 2), {
  X: Matrix.eye(2),
});
new ClusteringMetric(alignLabels({ a: 'x' }, new Map([['a', 1n]])));
new ClusteringMetric({ yPred: [0, undefined], noiseLabel: null, X: [Float32Array.of(1)] });
new ClusteringMetric({ X: { data: vectorFromArray([0.5]), columns: 1 } });
new ClusteringMetric({ X: new Tensor('float32', [1], [1, 1]) as Tensor });
new ClusteringMetric({ X: ndarray(Float32Array.of(1), [1, 1]).transpose(1, 0) });
new ClusteringMetric({ X: [[true], [1n], BigInt64Array.of(2n)] });
typeOf(cm.pairCounts([0], [0])).is<PairCounts>(true);
typeOf(cm.contingencyMatrix({ yPred: [0] })).is<ContingencyMatrix>(true);

typeOf(cm.VMS([0], ['a'], { beta: 2 })).is<number>(true);
typeOf(cm.SI({ distance: (a, b) => Math.abs(a[0] - b[0]) })).is<number>(true);
typeOf(cm.SI({ data: [1], columns: 1 }, [0], { multiOutput: true })).is<Float64Array>(true);
typeOf(cm.silhouetteIndex({ multiOutput: flag })).is<number | Float64Array>(true);
typeOf(cm.densityBasedClusteringValidationIndex({ returnType: 'per-cluster' })).is<
  Map<Label, number>
>(true);
typeOf(cm.DBCVI()).is<number>(true);
typeOf(cm.DBCVI({ returnType: 'both' })).is<[number, Map<Label, number>]>(true);
typeOf(cm.getMetricByName('gamma_score')).is<{ gamma_score: number }>(true);
typeOf(cm.getMetricsByListNames(['HS', 'VMS'], [null, { beta: 2 }])).is<{
  HS: number;
  VMS: number;
}>(true);
typeOf(cm.getMetricsByListNames(storedNames)).is<Record<string, number>>(true);
typeOf(cm.getMetricsByDict({ HS: null, SI: { multiOutput: true } })).is<{
  HS: number;
  SI: Float64Array;
}>(true);
typeOf(await cm.getMetricsAsync(['SI'])).is<{ SI: number }>(true);
typeOf(await cm.getMetricsAsync({ SI: { distance: 'cosine' } })).is<{ SI: number }>(true);
typeOf(cm.compare({ a: [0], b: [1] }, { SI: null }).best).is<{ SI: 'a' | 'b' | null }>(true);
const byK = await cm.compareAsync(new Map([[2, [0]]]), ['SI'], { workers: 0 });
typeOf(byK.best).is<{ SI: number | null }>(true);
typeOf(byK.coverage[2] + byK.clusterCount[2] + byK.scores[2].SI).is<number>(true);
typeOf(cm.compare({ 2: [0] }, ['SI']).best.SI).is<'2' | null>(true);
typeOf(cm.clusterReport({ distance: 'cosine' })).is<ClusterRow[]>(true);
ClusteringMetric.fromContingencyMatrix(cm.contingencyMatrix(), { unlabeled: null });
ClusteringMetric.fromContingencyMatrix(Matrix.eye(2));
typeOf(ClusteringMetric.getSupport('all').GAS.best).is<number | null>(true);
cm.getMetricsByDict({ SI: { distance: (a, b) => Math.abs(a[0] - b[0]) } });

typeOf(new LabelScores([0], [0], { noise: 'exclude' }).gammaScore()).is<number>(true);
typeOf(LabelScores.fromCounts([['a', '0', '159']]).classReport()).is<ClassRow[]>(true);
typeOf(ClusteringMetric.fromCounts([])).is<ClusteringMetric>(true);
typeOf(alignLabels(byId, byId).yPred).is<string[]>(true);
typeOf(alignLabels(byId, byId, { missing: 'null' }).yPred).is<(string | null)[]>(true);
typeOf(alignLabels({ a: 1 }, byId, { missing: 'singletons' }).yTrue).is<(1 | string)[]>(true);
const [row] = cm.compare(new Map([[2, [0]]]), ['SI'], { minCoverage: 0.8 }).rows;
typeOf(row.candidate + row.coverage + row.clusterCount + row.largestShare + row.SI).is<number>(
  true,
);

// Under exactOptionalPropertyTypes, every option accepts an explicit undefined.
type Unset<Options> = { [Key in keyof Required<Options>]: undefined };
declare const forwarded: { distance?: Distance; sampleSize?: number; multiOutput?: boolean };
declare function unset<Options>(): Unset<Options>;
const { distance, sampleSize, multiOutput } = forwarded;
typeOf(cm.SI({ distance, sampleSize })).is<number>(true);
typeOf(cm.SI({ multiOutput })).is<number | Float64Array>(true);
typeOf(cm.GAI({ distance, sampleSize })).is<number>(true);
typeOf(cm.getMetricsByDict({ SI: { distance, multiOutput } }).SI).is<number | Float64Array>(true);
typeOf(cm.getMetricsByDict({ DBCVI: { returnType: undefined } }).DBCVI).is<number>(true);
new ClusteringMetric(unset<Data & Settings>());
cm.getMetricsByDict({
  SI: unset<SilhouetteOptions>(),
  DI: unset<DunnOptions>(),
  DBCVI: unset<DensityOptions>(),
  KDI: unset<DeterminantOptions>(),
  VMS: unset<BetaOptions>(),
  NMIS: unset<AverageOptions>(),
});
await cm.compareAsync({ a: [0] }, ['SI'], unset<AsyncOptions & CompareOptions>());
alignLabels(byId, byId, unset<AlignOptions>());
new ClusteringMetric({ X: [{ indices: Uint32Array.of(3), values: [0.5] }] });

// @ts-expect-error The small class takes no X.
new LabelScores({ X: [[0]] });
// @ts-expect-error The small class has no internal index.
new LabelScores().SI();
// @ts-expect-error A metric's options go with its name.
cm.compare({ a: [0] }, ['SI'], { distance: 'cosine' });
// @ts-expect-error HS has no beta.
cm.HS({ beta: 2 });
// @ts-expect-error There is no such distance.
cm.SI({ distance: 'chebyshev' });
// @ts-expect-error A candidate is a list of labels.
cm.compare({ a: 1 }, ['SI']);
// @ts-expect-error ARS was not asked for.
typeOf(cm.getMetricsByListNames(['HS']).ARS);
