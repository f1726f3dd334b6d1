import { ContingencyCache } from '../contingency/contingency-cache';
import { getRequiredInput, type Inputs } from '../input/inputs';
import { applyNoisePolicy, type NoiseAdjustedLabels } from '../input/noise';

/**
 * Holds one set of inputs, and caches what is computed from its labels. internal.ts caches what
 * depends on X. `caller` names the method in the error for a missing input.
 */
export class InstanceCache {
  #predictions?: NoiseAdjustedLabels;
  #contingencyCache?: ContingencyCache;

  constructor(readonly inputs: Inputs) {}

  /** Returns the cache of the contingency table, the pair counts and the entropies. */
  getContingencyCache(caller: string): ContingencyCache {
    const yTrue = getRequiredInput(this.inputs, 'yTrue', caller);
    return (this.#contingencyCache ??= new ContingencyCache(
      yTrue,
      this.getPredictions(caller),
      this.inputs,
    ));
  }

  /** Returns yPred with the `noise` setting applied. */
  getPredictions(caller: string): NoiseAdjustedLabels {
    const yPred = getRequiredInput(this.inputs, 'yPred', caller);
    return (this.#predictions ??= applyNoisePolicy(yPred, this.inputs.settings));
  }
}
