import type { Recalled, RecallOptions } from '../model.ts';
import type { Runes } from '../runes.ts';

export const NOTHING = 'Nothing matches.';

/** Recall as the command and the MCP server do it: by the embedder while that works, and with what the user should be told. */
export async function recallWithNotices(
  runes: Runes,
  query: string,
  options: RecallOptions,
): Promise<{ found: Recalled[]; notices: string[] }> {
  const notices: string[] = [];
  let found: Recalled[] | undefined;
  try {
    if (runes.hasEmbedder) found = await runes.recallHybrid(query, options);
  } catch (error) {
    // If the fault is not the embedder's, plain recall throws it again.
    notices.push(`Recalled without the embedder: ${(error as Error).message}`);
  }
  found ??= runes.recall(query, options);
  if (found.length === 0) notices.push(NOTHING);
  else if (found.every(({ weak }) => weak)) notices.push('Nothing matches well. These are only the nearest.');
  return { found, notices };
}
