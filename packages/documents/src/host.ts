/**
 * Node's `require`, or nothing in a browser. Bundlers do not follow it, so a package that needs files beside its code
 * is found where it was installed.
 */
export const nodeRequire = globalThis.process?.getBuiltinModule?.('node:module').createRequire(import.meta.url);
