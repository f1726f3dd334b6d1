/** Returns `count` consecutive integers from `first`. */
export function range(count: number, first = 0): Int32Array {
  const indices = new Int32Array(count);
  for (let i = 0; i < count; i++) indices[i] = first + i;
  return indices;
}

/** Returns `count` evenly spaced items of `list`, with repeats if it is shorter. */
export function selectEvenlySpaced(list: Int32Array, count: number): Int32Array {
  return range(count).map((i) => list[Math.floor((i * list.length) / count)]);
}

/** Returns, for each integer in [0, length), its index in `items`, or -1 if it is absent. */
export function invertIndices(items: Int32Array, length: number): Int32Array {
  const indices = new Int32Array(length).fill(-1);
  items.forEach((item, index) => (indices[item] = index));
  return indices;
}
