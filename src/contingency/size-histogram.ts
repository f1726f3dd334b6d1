/** Compresses a list of group sizes into weighted nodes, for summing a smooth function of size. */

export interface WeightedSize {
  readonly size: number;
  readonly weight: number;
}

/** For sizes within BAND_RATIO, interpolation at NODE_COUNT nodes is exact to rounding. */
const BAND_RATIO = 1.25;
const NODE_COUNT = 14;

/** In a narrower band, the nodes would not round to distinct integers. */
const MIN_BAND_WIDTH = 64;

/**
 * Returns each distinct size, weighted by its number of groups. Dense bands of sizes are replaced
 * by interpolation nodes, so there are fewer than 2,000 entries for any counts.
 */
export function buildSizeHistogram(sizes: Float64Array, samples: Float64Array): WeightedSize[] {
  const groupsBySize = new Map<number, number>();
  sizes.forEach((size, i) => {
    if (size > 0) groupsBySize.set(size, (groupsBySize.get(size) ?? 0) + samples[i] / size);
  });
  const distinct = Array.from(groupsBySize, ([size, weight]) => ({ size, weight }));
  distinct.sort((a, b) => a.size - b.size);

  const histogram: WeightedSize[] = [];
  for (let from = 0, to = 0; from < distinct.length; from = to) {
    while (to < distinct.length && distinct[to].size <= BAND_RATIO * distinct[from].size) to++;
    histogram.push(...interpolateAtChebyshevNodes(distinct.slice(from, to)));
  }
  return histogram;
}

/** Redistributes a band's weights onto Chebyshev nodes, by Lagrange interpolation. */
function interpolateAtChebyshevNodes(band: WeightedSize[]): WeightedSize[] {
  const min = band[0].size;
  const width = band[band.length - 1].size - min;
  if (band.length <= NODE_COUNT || width < MIN_BAND_WIDTH) return band;

  const nodes = Array.from({ length: NODE_COUNT }, (_, k) => {
    return min + Math.round((width * (1 - Math.cos((Math.PI * k) / (NODE_COUNT - 1)))) / 2);
  });
  return nodes.map((node) => {
    let nodeWeight = 0;
    for (const { size, weight } of band) {
      let basisWeight = weight;
      for (const other of nodes) if (other !== node) basisWeight *= (size - other) / (node - other);
      nodeWeight += basisWeight;
    }
    return { size: node, weight: nodeWeight };
  });
}
