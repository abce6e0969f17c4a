import loadWabt from 'wabt';

/** Loading the assembler takes ten times as long as a small network's text does, so all networks share one. */
let assembler: ReturnType<typeof loadWabt> | undefined;

export async function assemble(text: string): Promise<WebAssembly.Module> {
  assembler ??= loadWabt();
  try {
    const parsed = (await assembler).parseWat('step.wat', text, { simd: true, threads: true });
    const { buffer } = parsed.toBinary({});
    parsed.destroy();
    return WebAssembly.compile(new Uint8Array(buffer));
  } catch (error) {
    // After a trap, its heap and stack are in an unknown state.
    assembler = undefined;
    throw error;
  }
}
