import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

export const ROOT = resolve(__dirname, '../..');

/** Returns a command's stdout. On failure, the error includes stdout and stderr. */
export function runCommand(command, args, options = {}) {
  try {
    return execFileSync(command, args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe', ...options });
  } catch (error) {
    throw new Error(`${command} failed:\n${error.stdout}${error.stderr}`, { cause: error });
  }
}

/**
 * Runs an ES module with `ClusteringMetric` imported, after a shell command or with Node's flags.
 */
export function runWithResourceLimit(source, { flags = '', before = 'true' }) {
  const input = `import { ClusteringMetric } from './dist/index.js'; ${source}`;
  const command = `${before} && exec "$0" ${flags} --input-type=module`;
  return runCommand('sh', ['-c', command, process.execPath], { input, timeout: 100_000 }).trim();
}

/** Runs JavaScript in a new process, in which the package name resolves to the build. */
export function runScript(source, type = 'module', cwd = ROOT) {
  return runCommand(process.execPath, [`--input-type=${type}`], {
    input: source,
    cwd,
    timeout: 60_000,
  });
}
