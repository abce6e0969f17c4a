import { once } from 'node:events';
import type { Command } from 'commander';
import { withBrain } from '../command.ts';

export function mcp(program: Command): void {
  program
    .command('mcp')
    .description('offer read, ask and tell to agents, over the Model Context Protocol on standard input and output')
    .action(
      withBrain(async (brain) => {
        const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
        const { createMcpServer } = await import('../../mcp/server.ts');
        const server = createMcpServer(brain);
        await server.connect(new StdioServerTransport());
        // Nothing is left to do once the input has ended and every request has its response.
        await once(process, 'beforeExit');
      }),
    );
}
