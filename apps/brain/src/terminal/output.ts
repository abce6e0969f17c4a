import { inert, oneLine } from './text.ts';

/** Work shorter than this shows no progress. A log file gets a line far less often than a terminal is redrawn. */
const QUIET_MS = 700;
const BAR_WIDTH = 20;
const REDRAW_MS = { terminal: 100, log: 3000 };

/** Everything that a command prints: results on standard output, the rest on standard error. */
export class Output {
  private nextProgress: number | null = null;
  private progressShown = false;

  constructor(private readonly json: boolean) {}

  /** Prints `value` under --json, and `text` otherwise. */
  result(value: unknown, text: string): void {
    this.write(process.stdout, this.json ? JSON.stringify(value) : text);
  }

  log(text: string): void {
    this.write(process.stderr, text);
  }

  /** Names a fault in one line and makes the exit status say so. The command goes on. */
  fail(cause: unknown): void {
    this.log(`brain: ${oneLine(cause instanceof Error ? cause.message : String(cause))}`);
    process.exitCode = 1;
  }

  /** Cheap enough to call at every step. */
  progress(label: string, done: number, total: number): void {
    const now = performance.now();
    this.nextProgress ??= now + QUIET_MS;
    if (now < this.nextProgress) return;
    const { isTTY, columns } = process.stderr;
    this.nextProgress = now + (isTTY ? REDRAW_MS.terminal : REDRAW_MS.log);
    const share = Math.min(1, done / Math.max(1, total));
    const bar = '#'.repeat(BAR_WIDTH * share).padEnd(BAR_WIDTH, '.');
    const line = inert(`${String(Math.floor(100 * share)).padStart(3)}% [${bar}] ${oneLine(label)}`);
    process.stderr.write(isTTY ? `\r\x1b[K${line.slice(0, (columns || 80) - 1)}` : `${line}\n`);
    this.progressShown = isTTY;
  }

  private write(stream: NodeJS.WriteStream, text: string): void {
    if (this.progressShown) process.stderr.write('\r\x1b[K');
    this.progressShown = false;
    stream.write(`${inert(text)}\n`);
  }
}
