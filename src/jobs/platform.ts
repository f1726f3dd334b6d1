/**
 * Abstracts over runtimes. It has no static import of Node's modules, so bundlers need no setup.
 */
import { workerSource } from './generated/worker';

export interface WorkerHandle {
  postMessage(message: unknown): void;
  terminate(): unknown;
  /** In Node, these control whether the thread keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

let workerUrl: string | undefined;

/** Returns a Node built-in module, or undefined in other runtimes. */
const getBuiltinModule = ((id: string) => {
  try {
    return globalThis.process?.getBuiltinModule?.(id);
  } catch {
    return undefined; // Next.js's edge runtime has the function, but it only throws.
  }
}) as NodeJS.Process['getBuiltinModule'];

export function getAvailableParallelism(): number {
  const os = getBuiltinModule('node:os');
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 0;
}

/**
 * Resolves after one event-loop iteration. It avoids timers if possible, as hidden tabs throttle
 * them and fake timers in tests stop them, including `setImmediate`.
 */
export function yieldToEventLoop(): Promise<void> {
  const timers = getBuiltinModule('node:timers/promises');
  if (timers) return timers.scheduler.yield();
  return new Promise((resolve) => {
    // Edge runtimes have no `location`, and their messages do not yield to the event loop.
    if (!globalThis.location || !globalThis.MessageChannel) return void setTimeout(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Starts a timer that does not keep the process alive, and returns a function that cancels it. */
export function startIdleTimer(milliseconds: number, action: () => void): () => void {
  // Both come from one source, as a fake `clearTimeout` can't cancel a real timer.
  const { setTimeout, clearTimeout } = getBuiltinModule('node:timers') ?? globalThis;
  const timer: NodeJS.Timeout = setTimeout(action, milliseconds);
  timer.unref?.();
  return () => clearTimeout(timer);
}

/** Spawns a worker. If workers are forbidden, it throws or calls `onError` before any message. */
export function spawnWorker<Message>(
  onMessage: (message: Message) => void,
  onError: (cause: unknown) => void,
): WorkerHandle {
  const threads = getBuiltinModule('node:worker_threads');
  if (threads) {
    // An 'error' event can precede messages that were sent earlier, so a started thread would
    // appear not to have started. The error is therefore reported on 'exit', which comes last.
    let error: unknown;
    // V8 aborts the process if it can't reserve a worker's code range, as under `ulimit -v`.
    const resourceLimits = { codeRangeSizeMb: 16 };
    // An empty execArgv skips the parent's command-line loaders, which slow startup. Preloads from
    // `--require` in NODE_OPTIONS still run.
    return new threads.Worker(workerSource, { eval: true, execArgv: [], resourceLimits })
      .on('message', onMessage)
      .on('messageerror', onError)
      .on('error', (thrown) => (error = thrown))
      .on('exit', (code) => onError(error ?? code));
  }
  workerUrl ??= URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  const worker = new Worker(workerUrl);
  worker.onmessage = ({ data }: MessageEvent<Message>) => onMessage(data);
  worker.onerror = worker.onmessageerror = onError;
  return worker;
}
