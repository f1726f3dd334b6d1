// Runs a job in scikit-learn on identical data, and checks that the results agree.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function runPeer(job, data, { runs = 3, seconds = 1, isWidened = true } = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'clustering-metric-'));
  try {
    const files = Object.entries(data).map(([name, value]) => [
      name,
      save(join(directory, name), value),
    ]);
    const request = JSON.stringify({
      job,
      runs,
      seconds,
      isWidened,
      files: Object.fromEntries(files),
    });
    // These two pin OpenBLAS to a slower kernel than the processor has.
    const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
    const script = join(import.meta.dirname, 'peer.py');
    const python =
      (job === 'density' && process.env.HDBSCAN_PYTHON) || process.env.PYTHON || 'python3';
    return JSON.parse(execFileSync(python, ['-W', 'ignore', script, request], { env }));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

function save(path, value) {
  if (value.indptr) {
    const csr = ['data', 'indices', 'indptr'].map((key) => save(`${path}.${key}`, value[key]));
    return { csr, shape: value.shape };
  }
  const values = value.data ?? value;
  const isPlain = Array.isArray(values);
  writeFileSync(path, isPlain ? JSON.stringify(values) : values);
  const dtype = isPlain ? 'json' : values.constructor.name.replace('Array', '').toLowerCase();
  return { path, dtype, columns: value.columns };
}

export function assertAgreement(title, ours, peerValues, tolerance = 1e-8) {
  const isClose = (value, i) =>
    Math.abs(value - ours[i]) <= tolerance * Math.max(1, Math.abs(value));
  if (!peerValues.every(isClose))
    throw new Error(`${title}: we give ${ours}, the peer ${peerValues}`);
}
