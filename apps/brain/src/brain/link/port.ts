import type { MessagePort } from 'node:worker_threads';
import type { Channel } from './calls.ts';

/** A channel between two threads. It keeps both alive until it closes. */
export function channelOfPort(port: MessagePort): Channel {
  return {
    send: (message) => port.postMessage(message),
    listen: (onMessage, onClose) =>
      void port.on('message', onMessage as (message: unknown) => void).on('close', onClose),
    hold() {},
    close: () => port.close(),
  };
}
