import { initialValues, type VariablePlan } from '../plan.ts';
import type { Tensor, Tf, Value } from './evaluate.ts';

/** The tensors and parameters of one population or projection. It is all that outlives a step, so nothing leaks. */
export class Store {
  readonly tensors = new Map<string, Tensor>();
  readonly params: Map<string, number>;
  readonly #tf: Tf;

  constructor(tf: Tf, params: Readonly<Record<string, number>> = {}) {
    this.#tf = tf;
    this.params = new Map(Object.entries(params).map(([name, value]) => [name, Math.fround(value)]));
  }

  add(variables: readonly Omit<VariablePlan, 'small'>[], count: number): void {
    for (const variable of variables)
      if (!variable.transient) this.put(variable.name, this.#tf.tensor1d(initialValues(variable, count)));
  }

  get(name: string): Value | undefined {
    return this.params.get(name) ?? this.tensors.get(name);
  }

  /** Keeps a handle of its own on the tensor's data, and frees the one that it replaces. */
  put(name: string, tensor: Tensor): void {
    const old = this.tensors.get(name);
    if (old === tensor) return;
    this.tensors.set(name, this.#tf.keep(this.#tf.clone(tensor)));
    old?.dispose();
  }

  /** Stores several at once, since one's new value may be another's old one. */
  putAll(changes: readonly (readonly [string, Tensor])[]): void {
    for (const [name, tensor] of changes.map(([key, value]) => [key, this.#tf.clone(value)] as const))
      this.put(name, tensor);
  }

  drop(name: string): void {
    this.tensors.get(name)?.dispose();
    this.tensors.delete(name);
  }

  dispose(): void {
    for (const name of [...this.tensors.keys()]) this.drop(name);
  }
}
