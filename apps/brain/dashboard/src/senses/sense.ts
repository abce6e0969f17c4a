import { signal } from '@preact/signals';
import type { Recognition } from '../../../src/api.ts';
import { messageOf } from '../format.ts';
import { call } from '../server/client.ts';
import { latestOnly } from '../server/fetched.ts';

/** Hands on each picture or sound as a file, until `stopped`. */
type Capture = (stream: MediaStream, perceive: (file: Blob) => void, stopped: AbortSignal) => Promise<void>;

/** A device that feeds one of the brain's senses from when the user turns it on, whichever panel is open. */
export class Sense {
  readonly stream = signal<MediaStream | null>(null);
  readonly recognition = signal<Recognition | null>(null);
  readonly error = signal<string | null>(null);
  private latest: Blob | null = null;
  private running: AbortController | null = null;

  constructor(
    readonly device: 'camera' | 'microphone',
    private readonly route: 'POST /api/see' | 'POST /api/hear',
    private readonly constraints: MediaStreamConstraints,
    private readonly capture: Capture,
  ) {}

  async start(): Promise<void> {
    if (this.running) return;
    this.running = new AbortController();
    const { signal: stopped } = this.running;
    this.error.value = null;
    try {
      if (!isSecureContext) throw new Error(`A browser lends its ${this.device} only to localhost or over HTTPS.`);
      const stream = await navigator.mediaDevices.getUserMedia(this.constraints);
      for (const track of stream.getTracks()) track.addEventListener('ended', () => this.stop());
      this.stream.value = stream;
      await this.capture(stream, this.perceive, stopped);
    } catch (error) {
      this.stop();
      this.error.value = this.explain(error);
    }
  }

  stop(): void {
    this.running?.abort();
    for (const track of this.stream.value?.getTracks() ?? []) track.stop();
    this.running = this.latest = this.stream.value = this.recognition.value = this.error.value = null;
  }

  /** Teaches the latest picture or sound under this name. */
  async teach(label: string): Promise<void> {
    if (!this.latest) throw new Error(`Nothing has come from the ${this.device} yet.`);
    await call(this.route, { query: { label }, body: this.latest });
  }

  private readonly perceive = latestOnly(async (file: Blob) => {
    if (!this.running) return;
    this.latest = file;
    const outcome = await call(this.route, { query: {}, body: file }).catch(messageOf);
    if (!this.running) return;
    this.recognition.value = typeof outcome === 'string' ? null : outcome;
    this.error.value = typeof outcome === 'string' ? outcome : null;
  });

  private explain(error: unknown): string {
    const causes: Record<string, string> = {
      NotAllowedError: `This page was refused the ${this.device}. Allow it in the browser's site settings.`,
      NotFoundError: `No ${this.device} was found.`,
      NotReadableError: `The ${this.device} is in use by another program.`,
    };
    return causes[(error as Error).name] ?? messageOf(error);
  }
}

/** Repeats `work` until `stopped`, but not while the page is hidden. */
export function repeat(ms: number, stopped: AbortSignal, work: () => void): void {
  const timer = setInterval(() => {
    if (stopped.aborted) clearInterval(timer);
    else if (!document.hidden) work();
  }, ms);
}
