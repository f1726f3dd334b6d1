/** Items sorted by key. Those of bucket k have the indices [starts[k], starts[k + 1]). */
export interface Buckets {
  readonly items: Int32Array;
  readonly starts: Int32Array;
}

/** Sorts stably by keys in [min, min + span). The items default to their indices. */
export function countingSort(
  { keys, min, span }: { keys: Int32Array; min: number; span: number },
  unsorted?: Int32Array,
): Buckets {
  // The write cursor of bucket k is cursors[k + 1]. It ends at the start of bucket k + 1, so the
  // final array is `starts`.
  const cursors = new Int32Array(span + 2);
  const shift = (1 - min) | 0;
  for (let i = 0; i < keys.length; i++) cursors[(keys[i] + shift + 1) | 0]++;
  for (let key = 2, total = 0; key < cursors.length; key++) cursors[key] = total += cursors[key];
  const items = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    const item = unsorted === undefined ? i : unsorted[i];
    items[cursors[(keys[i] + shift) | 0]++] = item;
  }
  return { items, starts: cursors.subarray(0, span + 1) };
}
