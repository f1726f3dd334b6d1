/** Returns the first index in [from, to) whose value is at least `value`, or else `to`. */
export function searchSorted(
  sorted: Float64Array | Int32Array,
  value: number,
  from: number,
  to: number,
): number {
  while (from < to) {
    const middle = (from + to) >> 1;
    if (sorted[middle] < value) from = middle + 1;
    else to = middle;
  }
  return from;
}
/** Like `searchSorted` up to the end, in time logarithmic in the result's distance from `from`. */
export function gallop(sorted: Float64Array, value: number, from: number): number {
  let to = from;
  for (let step = 1; to < sorted.length && sorted[to] < value; step *= 2) {
    from = to + 1;
    to = Math.min(to + step, sorted.length);
  }
  return searchSorted(sorted, value, from, to);
}
