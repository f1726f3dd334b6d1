import { cpus } from 'node:os';

/**
 * Returns the minimum time in ms and the last result, over at least `runs` runs and `budget` ms.
 */
export async function measureBestTime(run, { runs = 5, budget = 1500, before } = {}) {
  let best = Infinity;
  let result;
  let calls = 1;
  for (
    let done = 0, end = performance.now() + budget;
    done < runs || performance.now() < end;
    done++
  ) {
    if (before) await before();
    const start = performance.now();
    for (let call = 0; call < calls; call++) result = run();
    if (result instanceof Promise) result = await result;
    const elapsed = performance.now() - start;
    best = Math.min(best, elapsed / calls);
    if (elapsed < 0.5) calls *= 2; // Near the clock's resolution, so time a batch.
  }
  return { ms: best, result };
}

export function formatNumber(value) {
  return Number(value.toPrecision(3)).toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function printRow(...cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

/** Starts a Markdown table. */
export function printHeader(...titles) {
  console.log();
  printRow(...titles);
  printRow(...titles.map(() => '---'));
}

export function printMachine() {
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
}

/** Returns true if `title` contains a command-line argument, or if there is none. */
export function isSelected(title) {
  const words = process.argv.slice(2);
  return words.length === 0 || words.some((word) => title.includes(word));
}
