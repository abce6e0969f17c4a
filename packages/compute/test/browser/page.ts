/** Runs inside the page. The test calls these by name. */
import { CASES, runCase } from '../../src/conformance.ts';
import { type Backend, checkParity, openBackend } from '../../src/index.ts';
import { population } from '../../src/probe-plans.ts';

let backend: Backend;

globalThis.harness = {
  /** Opens the backend, and says what its engines run on. */
  async open(name, options) {
    backend = await openBackend(name, { ...options, gpujs: name === 'gpujs' ? globalThis.GPU : undefined });
    const engine = await backend.compile({
      dt: 1,
      maxBatch: 1,
      populations: [population('cells', 1, {})],
      projections: [],
    });
    engine.dispose();
    return engine.device;
  },
  runCase: (index) => runCase(CASES[index], backend),
  parity: () => checkParity(backend),
  features: () => backend.features,
};
