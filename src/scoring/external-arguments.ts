/** Argument types of the external scores. */
import type { Label } from '../input/labels/labeling';
import type { Labels } from '../input/labels/read';
import type { FallbackOptions, LabelData } from '../input/options';
import type { MatrixLike } from '../input/type-guards';

/**
 * No arguments, options that may include labels, or `(yTrue, yPred, options)`. The type is
 * conditional only so that editors expand it to both signatures, instead of showing its name.
 */
export type ExternalArguments<Options = unknown> = Options extends unknown
  ? | [options?: Options & FallbackOptions & LabelData]
    | [yTrue: Labels, yPred: Labels, options?: Options & FallbackOptions]
  : never;

/** The contingency table methods take no arguments, or labels for this call. */
export type TableArguments = [data?: LabelData] | [yTrue: Labels, yPred: Labels];

/** Rows of counts, optionally with axis labels as `contingencyMatrix()` returns them. */
export type ContingencyMatrixInput =
  | CountRows
  | {
      matrix: CountRows;
      classes?: Iterable<Label | null> | undefined;
      clusters?: Iterable<Label | null> | undefined;
    };

type CountRows = Iterable<Iterable<number | bigint | string>> | MatrixLike;
