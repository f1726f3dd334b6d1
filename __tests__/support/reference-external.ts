/** Brute-force reference implementations of the external scores, independent of src/. */
const sum = (values) => values.reduce((total, value) => total + value, 0);

export function countAllPairs(yTrue, yPred) {
  const pairs = { yy: 0n, yn: 0n, ny: 0n, nn: 0n };
  for (let i = 0; i < yTrue.length; i++) {
    for (let j = 0; j < i; j++) {
      pairs[(yTrue[i] === yTrue[j] ? 'y' : 'n') + (yPred[i] === yPred[j] ? 'y' : 'n')]++;
    }
  }
  return pairs;
}

export function buildTable(yTrue, yPred) {
  const count = (a, b) => yTrue.filter((label, i) => label === a && yPred[i] === b).length;
  return [...new Set(yTrue)].map((a) => [...new Set(yPred)].map((b) => count(a, b)));
}

/** Returns the maximum total over all one-to-one matchings. */
export function findBestMatching([row, ...rest], taken = []) {
  if (!row) return 0;
  const choices = row.map((count, j) => {
    return taken.includes(j) ? 0 : count + findBestMatching(rest, [...taken, j]);
  });
  return Math.max(findBestMatching(rest, taken), ...choices);
}

/** E[I] over every possible overlap, with probabilities normalized from log-binomials. */
export function computeExpectedMutualInformation(classSizes, clusterSizes) {
  const n = sum(classSizes);
  const log = Math.log;
  let expected = 0;
  for (const a of classSizes) {
    for (const b of clusterSizes) {
      const min = Math.max(0, a + b - n);
      const logWeights = [0];
      for (let x = min + 1; x <= Math.min(a, b); x++) {
        const ways = ((a - x + 1) / x) * ((b - x + 1) / (n - a - b + x));
        logWeights.push(logWeights.at(-1) + log(ways));
      }
      const peak = logWeights.reduce((x, y) => Math.max(x, y));
      const weights = logWeights.map((logWeight) => Math.exp(logWeight - peak));
      const computeTerm = (x) => (x === 0 ? 0 : (x / n) * log((n * x) / (a * b)));
      expected += sum(weights.map((weight, i) => weight * computeTerm(min + i))) / sum(weights);
    }
  }
  return expected;
}

export function computeEntropy(sizes) {
  const n = sum(sizes);
  return -sum(sizes.map((size) => (size === 0 ? 0 : (size / n) * Math.log(size / n))));
}

/** NaN or Infinity where a formula divides by zero. */
export function computeExternalScores(yTrue, yPred) {
  const n = yTrue.length;
  const [yy, yn, ny, nn] = Object.values(countAllPairs(yTrue, yPred)).map(Number);
  const P = yy + yn + ny + nn;
  const table = buildTable(yTrue, yPred);
  const columns = table[0].map((_, j) => table.map((row) => row[j]));
  const [a, b] = [table.map(sum), columns.map(sum)];
  const [HY, HP, joint] = [computeEntropy(a), computeEntropy(b), computeEntropy(table.flat())];
  const I = HY + HP - joint;
  const E = computeExpectedMutualInformation(a, b);
  const computeBcubed = (lines) =>
    sum(lines.map((line) => sum(line.map((x) => x * x)) / sum(line))) / n;
  const [p, r] = [computeBcubed(columns), computeBcubed(table)];
  const phi = (yy * nn - yn * ny) / Math.sqrt((yy + yn) * (yy + ny) * (yn + nn) * (ny + nn));
  const chance = ((yy + yn) * (yy + ny)) / P;
  const isTrivial = [a.length, b.length].some((groups) => groups === 1 || groups === n);
  return {
    RaS: (yy + nn) / P,
    GAS: (yy + nn - yn - ny) / P,
    GPS: (yn + ny) / P,
    ARS: (yy - chance) / (yy + (yn + ny) / 2 - chance),
    FMS: yy / Math.sqrt((yy + yn) * (yy + ny)),
    PrS: yy / (yy + ny),
    ReS: yy / (yy + yn),
    FS: (2 * yy) / (2 * yy + yn + ny),
    CDS: (2 * yy) / (2 * yy + yn + ny),
    JS: yy / (yy + yn + ny),
    KS: (yy / (yy + ny) + yy / (yy + yn)) / 2,
    PhS: phi,
    HGS: phi,
    MNS: (nn - ny) / Math.sqrt(nn + ny),
    RTS: (yy + nn) / (yy + nn + 2 * (yn + ny)),
    RRS: yy / P,
    SS1S: yy / (yy + 2 * (yn + ny)),
    SS2S: (yy + nn) / (yy + nn + (yn + ny) / 2),
    TauS: (yy + nn - yn - ny) / Math.sqrt(P * (P - yy)),
    MIS: I,
    NMIS: I / ((HY + HP) / 2),
    HS: a.length < 2 ? NaN : I / HY,
    CS: b.length < 2 ? NaN : I / HP,
    VMS: (2 * I) / (HY + HP),
    EnS: (joint - HP) / Math.LN2,
    VIS: (2 * joint - HY - HP) / Math.LN2,
    AMIS: isTrivial ? NaN : (I - E) / ((HY + HP) / 2 - E),
    PuS: sum(columns.map((column) => Math.max(...column))) / n,
    IPuS: sum(table.map((row) => Math.max(...row))) / n,
    BPrS: p,
    BReS: r,
    BFS: (2 * p * r) / (p + r),
    MAS: findBestMatching(table) / n,
  };
}
