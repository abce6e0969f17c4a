/** The two sides. Source s never reaches target `s + selfOffset`, which is NaN where every pair is allowed. */
export interface Sides {
  sources: number;
  targets: number;
  selfOffset: number;
}

export interface Layout {
  offsets: Uint32Array;
  columns: Uint16Array | Uint32Array;
}
