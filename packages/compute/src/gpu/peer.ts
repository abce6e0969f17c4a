import { BackendError } from '../errors.ts';

/** Loads an optional peer. Its name is a variable, so a browser bundler does not follow it. */
export async function importPeer<Module>(backend: string, peer: string): Promise<Module> {
  try {
    return await import(/* @vite-ignore */ /* webpackIgnore: true */ peer);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code?.endsWith('MODULE_NOT_FOUND') ? 'is not installed' : `did not load (${message.split('\n')[0]})`;
    throw new BackendError(`the ${backend} backend needs the ${peer} package, which ${why}; run: npm install ${peer}`, {
      cause: error,
    });
  }
}
