// Runs each case of sweep-cases.mjs at its size and at a tenth of it, to show how it grows.
import { runInChildProcess, isChild, measurePeakGrowth } from './child.mjs';
import { CASES } from './sweep-cases.mjs';
import {
  measureBestTime,
  isSelected,
  printHeader,
  printMachine,
  printRow,
  formatNumber,
} from './timing.mjs';

if (isChild) {
  const [index, size] = process.argv.slice(2).map(Number);
  const run = CASES[index][2](size);
  const bytes = await measurePeakGrowth(run);
  const { ms } = await measureBestTime(run, { runs: 1, budget: 150 });
  console.log(JSON.stringify({ ms, bytes }));
} else {
  printMachine();
  printHeader(
    'Case',
    'n',
    'ms',
    'ns per operation',
    'Time growth',
    'Operation growth',
    'MB at n/10',
    'MB',
  );
  for (const [index, [title, size, , countOperations]] of CASES.entries()) {
    if (!isSelected(title)) continue;
    const [small, large] = [size / 10, size].map((n) => runInChildProcess(index, n));
    const times = [size, large.ms, (1e6 * large.ms) / countOperations(size)].map(formatNumber);
    const growth = [large.ms / small.ms, countOperations(size) / countOperations(size / 10)].map(
      (x) => `${formatNumber(x)}×`,
    );
    printRow(
      title,
      ...times,
      ...growth,
      ...[small, large].map(({ bytes }) => Math.round(bytes / 1e6)),
    );
  }
}
