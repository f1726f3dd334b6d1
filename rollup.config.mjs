import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import typescript from '@rollup/plugin-typescript';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';
import dts from 'rollup-plugin-dts';

await rm('dist', { recursive: true, force: true });

// The kernel and the worker's source are inlined as strings, so no file is loaded at run time. A
// worker receives the compiled kernel with each tile.
await embed('src/distance/simd/generated/kernel.ts', 'kernelBase64', await compileKernel());
await embed('src/jobs/generated/worker.ts', 'workerSource', await bundleWorker());

const input = { index: 'src/index.ts', labels: 'src/labels.ts' };
const external = [/^munkres/, /^pure-rand/];

// Each chunk is a file, so that a user's bundler can drop the classes that are not imported. A file
// per module would allow that too, but triples Node's load time.
const chunks = {
  validation: [
    'errors',
    'input/validators',
    'input/labels/labeling',
    'input/limits',
    'input/type-guards',
  ],
  'label-utils': ['input/labels/align', 'input/labels/from-groups'],
  'label-scores': ['clustering-metric'],
  'internal-indexes': ['full-clustering-metric'],
};
const manualChunks = Object.fromEntries(
  Object.entries(chunks).map(([chunk, modules]) => [
    chunk,
    modules.map((name) => `src/${name}.ts`),
  ]),
);

export default [
  {
    input,
    external,
    plugins: [typescript({ noEmitOnError: true })],
    treeshake: { moduleSideEffects: false },
    output: [output('.js', 'es', manualChunks), output('.cjs', 'cjs', manualChunks)],
  },
  {
    input,
    external,
    plugins: [dts()],
    output: [output('.d.ts', 'es'), output('.d.cts', 'es')],
  },
];

function output(extension, format, manualChunks) {
  return {
    dir: 'dist',
    format,
    manualChunks,
    entryFileNames: `[name]${extension}`,
    chunkFileNames: `chunks/[name]${extension}`,
    hoistTransitiveImports: false,
    minifyInternalExports: false,
  };
}

async function compileKernel() {
  let binary;
  const flags = '-o kernel.wasm -O3 --enable simd --runtime stub --importMemory --noAssert';
  const { error, stderr } = await asc.main(
    ['src/distance/simd/assembly/kernel.ts', ...flags.split(' ')],
    {
      writeFile: (_, contents) => void (binary = contents),
    },
  );
  if (error) throw new Error(stderr.toString());
  return Buffer.from(binary).toString('base64');
}

async function bundleWorker() {
  const { outputFiles } = await build({
    entryPoints: ['src/jobs/worker.ts'],
    bundle: true,
    minify: true,
    format: 'esm', // With nothing to export, this is a plain script without a wrapper.
    target: 'es2025',
    write: false,
  });
  return outputFiles[0].text;
}

async function embed(file, name, text) {
  await mkdir(dirname(file), { recursive: true });
  const source = `export const ${name}: string = ${JSON.stringify(text)};\n`;
  await writeFile(file, `// Made by the build.\n${source}`);
}
