import { z } from 'zod';
import { check } from '../errors.ts';
import { label } from '../model.ts';
import type { Embedder } from './vectors.ts';

export interface HttpEmbedderOptions {
  /** The root of an OpenAI-compatible API, such as http://localhost:11434/v1, or its /embeddings. */
  url: string;
  model: string;
  /** Sent as a bearer token. */
  key?: string | undefined;
}

/** A local model can take this long to load. */
const TIMEOUT_MS = 20_000;
/** After a timeout it is not asked again for this long, so that each recall does not wait in turn. */
const REST_MS = 60_000;
/** Small models refuse a text of over 512 tokens. */
const MAX_CHARACTERS = 1500;

const options = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: 'expected an http or https URL' }),
  model: label,
  key: z.string().optional(),
});
const response = z.object({ data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()) })) });

/** An embedder that posts to an OpenAI-compatible API. It is sent every query, and the start of every rune. */
export function httpEmbedder(given: HttpEmbedderOptions): Embedder {
  const { url, model, key } = check(options, given, 'embedder');
  const target = new URL(url);
  target.pathname = target.pathname.replace(/(\/embeddings)?\/*$/, '/embeddings').replace(/^\/embeddings/, '/v1$&');
  let restsUntil = 0;
  const post = async (texts: string[]) => {
    if (performance.now() < restsUntil) throw new Error('it timed out a moment ago');
    const reply = await fetch(target, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input: texts.map((text) => text.slice(0, MAX_CHARACTERS)) }),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (!reply.ok) throw new Error(`status ${reply.status}, ${(await reply.text()).slice(0, 200)}`);
    const { data } = check(response, await reply.json(), 'its reply');
    return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  };
  return {
    name: model,
    embed: (texts) =>
      post(texts).catch((error: Error) => {
        if (error.name === 'TimeoutError') restsUntil = performance.now() + REST_MS;
        const { message } = error.cause instanceof Error && error.cause.message ? error.cause : error;
        throw new Error(`the embedder at ${target.origin} failed: ${message}`, { cause: error });
      }),
  };
}
