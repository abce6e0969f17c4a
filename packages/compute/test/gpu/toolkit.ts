/** What the GPU suites need from the machine. `.ci/gpu.sh` installs it. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import koffi from 'koffi';
import { afterAll } from 'vitest';
import { loadFfi } from '../../src/cuda/libraries.ts';

/** The folders of a CUDA toolkit that has NVRTC. */
export function findToolkit() {
  const roots = [process.env.CUDA_HOME, process.env.CUDA_PATH, '/usr/local/cuda'].filter(Boolean);
  const root = roots
    .flatMap((own) => [own, join(own, 'targets/x86_64-linux'), join(own, 'targets/sbsa-linux')])
    .find((own) => existsSync(join(own, 'include/nvrtc.h')));
  if (!root) throw new Error('no CUDA toolkit with NVRTC was found; set CUDA_HOME, or run: source .ci/gpu.sh');
  return { include: join(root, 'include'), lib: ['lib64', 'lib'].map((name) => join(root, name)).find(existsSync) };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'brain-gpu-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Builds the stand-in driver. Gives the backend's options, and the dials with which a test sets and reads its state. */
export async function buildStandIn() {
  const { include, lib } = findToolkit();
  const folder = scratchFolder();
  const path = join(folder, 'libstandin.so');
  const here = (name) => join(import.meta.dirname, name);
  execFileSync('g++', [
    ...['-std=c++17', '-shared', '-fPIC', '-Wl,-Bsymbolic', '-o', path, here('stand-in.cpp')],
    ...[`-DFOLDER="${folder}"`, `-DTHREADS="${here('threads.h')}"`],
    ...[`-I${include}`, `-L${lib}`, `-Wl,-rpath,${lib}`, '-lnvrtc', '-ldl'],
  ]);
  await loadFfi();
  const library = koffi.load(path);
  const set = library.func('void setDial(const char*, double)');
  const get = library.func('double getDial(const char*)');
  return {
    options: { cudaLibraries: { driver: path, nvrtc: path } },
    get,
    /** Runs `work` with some dials turned. */
    async turned(dials, work) {
      const before = Object.keys(dials).map((name) => [name, get(name)]);
      for (const [name, value] of Object.entries(dials)) set(name, value);
      try {
        return await work();
      } finally {
        for (const [name, value] of before) set(name, value);
      }
    },
  };
}
