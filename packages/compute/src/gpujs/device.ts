/** The little of gpu.js that the backend uses: kernels from text, over flat arrays of floats. */

export interface Texture {
  toArray(): Float32Array;
  delete(): void;
}

export type Argument = Texture | Float32Array | number;
type Kernel = (...args: Argument[]) => Texture;

export interface GpuClass {
  new (settings: {
    mode: 'webgl2';
  }): { createKernel(source: string, settings: object): Kernel; destroy(): Promise<void> };
  isWebGL2Supported: boolean;
  isSinglePrecisionSupported: boolean;
}

/** Indices are floats in a kernel, so no array is longer. */
export const MAX_ELEMENTS = 2 ** 24;

export class Device {
  readonly #gpu: InstanceType<GpuClass>;
  readonly #copies = new Map<number, Kernel>();

  constructor(Gpu: GpuClass) {
    this.#gpu = new Gpu({ mode: 'webgl2' });
  }

  /** A kernel that returns a new texture of `size` floats, which the caller deletes. */
  kernel(params: readonly string[], body: string, size: number): Kernel {
    return this.#gpu.createKernel(`function (${params.join(', ')}) {\n${body}\n}`, {
      output: [size],
      pipeline: true,
      immutable: true,
      precision: 'single',
      tactic: 'precision',
      loopMaxIterations: MAX_ELEMENTS,
      fixIntegerDivisionAccuracy: false,
    });
  }

  upload(values: Float32Array): Texture {
    const size = Math.max(1, values.length);
    const copy = this.#copies.get(size) ?? this.kernel(['values'], 'return values[this.thread.x];', size);
    this.#copies.set(size, copy);
    return copy(values.length ? values : new Float32Array(1));
  }

  dispose(): void {
    void this.#gpu.destroy();
  }
}
