import type { Inputs } from '../input/inputs';
import type { Labeling } from '../input/labels/labeling';
import type { NoiseAdjustedLabels } from '../input/noise';
import { computeExpectedEntropies } from './expected-entropies';
import { buildContingencyTable, type ContingencyTable } from './table';
import { computeEntropies, type ConditionalEntropies, type Entropies } from './entropies';
import { matchClusters, type Matching } from './matching';
import { computeOverlaps, type SetMatchingSums } from './overlaps';
import { computePairConfusion, type PairConfusion } from './pair-confusion';

/** Lazily computes and caches the contingency table and the statistics derived from it. */
export class ContingencyCache {
  #table?: ContingencyTable;
  #pairs?: PairConfusion;
  #entropies?: Entropies;
  #expectedEntropies?: ConditionalEntropies;
  #overlaps?: SetMatchingSums;
  #matching?: Matching;

  constructor(
    private readonly yTrue: Labeling,
    private readonly predictions: NoiseAdjustedLabels,
    private readonly inputs: Inputs,
  ) {}

  get table(): ContingencyTable {
    return (this.#table ??= buildContingencyTable(this.yTrue, this.predictions, this.inputs));
  }

  get pairs(): PairConfusion {
    return (this.#pairs ??= computePairConfusion(this.table));
  }

  get entropies(): Entropies {
    return (this.#entropies ??= computeEntropies(this.table));
  }

  get expectedEntropies(): ConditionalEntropies {
    return (this.#expectedEntropies ??= computeExpectedEntropies(this.table));
  }

  get overlaps(): SetMatchingSums {
    return (this.#overlaps ??= computeOverlaps(this.table));
  }

  get matching(): Matching {
    return (this.#matching ??= matchClusters(this.table));
  }
}
