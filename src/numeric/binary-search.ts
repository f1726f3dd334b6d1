/** Returns the first index in [from, to) whose value is at least `value`, or else `to`. */
export function searchSorted(
  sorted: Float64Array | Int32Array,
  value: number,
  from: number,
  to: number,
): number {
  // A run of tied values, as on gridded data, needs no search.
  if (from === to || sorted[from] >= value) return from;
  if (sorted[to - 1] < value) return to;
  while (from < to) {
    const middle = (from + to) >> 1;
    if (sorted[middle] < value) from = middle + 1;
    else to = middle;
  }
  return from;
}
