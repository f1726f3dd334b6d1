import { ContingencyCache } from '../contingency/contingency-cache';
import { requireInput, type Inputs } from '../input/inputs';
import { applyNoisePolicy, type Predictions } from '../input/noise';

/**
 * Holds one set of inputs, and caches what is computed from its labels. internal.ts caches what
 * depends on X. `caller` names the method in the error for a missing input.
 */
export class InstanceCache {
  #predictions?: Predictions;
  #agreement?: ContingencyCache;

  constructor(readonly inputs: Inputs) {}

  /** Returns the cache of the contingency table, the pair counts and the entropies. */
  getContingencyCache(caller: string): ContingencyCache {
    const yTrue = requireInput(this.inputs, 'yTrue', caller);
    return (this.#agreement ??= new ContingencyCache(
      yTrue,
      this.getPredictions(caller),
      this.inputs,
    ));
  }

  /** Returns yPred with the `noise` setting applied. */
  getPredictions(caller: string): Predictions {
    const yPred = requireInput(this.inputs, 'yPred', caller);
    return (this.#predictions ??= applyNoisePolicy(yPred, this.inputs.settings));
  }
}
