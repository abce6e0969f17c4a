/** Facts about the machine, in Node or a browser. */

/** Node's `process`, reached without an import so that browser bundles need no shim. */
export const node: typeof process | undefined = globalThis.process?.versions?.node ? globalThis.process : undefined;

export function coreCount(): number {
  return node ? node.getBuiltinModule('node:os').availableParallelism() : navigator.hardwareConcurrency;
}

/** Browsers do not say how much memory there is; a tab seldom gets more than this. */
const BROWSER_BYTES = 4 * 2 ** 30;

/** The bytes of main memory that this process may use in all. */
export function hostMemory(): number {
  if (!node) return BROWSER_BYTES;
  return Math.min(node.getBuiltinModule('node:os').totalmem(), node.constrainedMemory() || Infinity);
}

/** True on a Linux machine that shows no GPU: none of the kernel's own drivers, NVIDIA's, or that of WSL. */
export function lacksGraphicsDevice(): boolean {
  if (node?.platform !== 'linux') return false;
  return !['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some(node.getBuiltinModule('node:fs').existsSync);
}
