import { once } from 'node:events';
import type { Command } from 'commander';
import { LIMITS } from '../../api.ts';
import { withBrain } from '../command.ts';

/** JSON can take six bytes for a character. */
const MAX_MESSAGE_BYTES = 6 * LIMITS.documentBytes + LIMITS.jsonBytes;

export function mcp(program: Command): void {
  program
    .command('mcp')
    .description(
      'offer read, ask, search and tell to agents, over the Model Context Protocol on standard input and output',
    )
    .action(
      withBrain(async (brain) => {
        const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
        const { createMcpServer } = await import('../../mcp/server.ts');
        const server = createMcpServer(brain);
        await server.connect(
          new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }),
        );
        // Nothing is left to do once the input has ended and every request has its response.
        await once(process, 'beforeExit');
      }),
    );
}
