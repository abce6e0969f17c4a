import { messageOf } from '../../errors.ts';
import { inert, oneLine } from './text.ts';

const BAR_WIDTH = 20;
/** Work shorter than `first` shows no progress. A log file gets a line far less often than a terminal is redrawn. */
const PROGRESS_MS = process.stderr.isTTY ? { first: 700, next: 100 } : { first: 5000, next: 5000 };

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
    this.log(`brain: ${oneLine(messageOf(cause))}`);
    process.exitCode = 1;
  }

  /** Cheap enough to call at every step. A program that asks for JSON and takes standard error too gets none. */
  progress(label: string, done: number, total: number): void {
    const { isTTY, columns } = process.stderr;
    const now = performance.now();
    this.nextProgress ??= now + PROGRESS_MS.first;
    if (now < this.nextProgress || (this.json && !isTTY)) return;
    this.nextProgress = now + PROGRESS_MS.next;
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
