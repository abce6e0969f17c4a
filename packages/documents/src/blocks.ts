/** Where a block begins in its file. Each counts from 1, and a format gives those that it has. */
export interface Place {
  line?: number;
  page?: number;
  slide?: number;
  /** A spreadsheet's sheet, by name. */
  sheet?: string;
  /** The row that a spreadsheet program shows it in. */
  row?: number;
}

/** One piece of a document, with its markup removed. */
export type Block = Place &
  /** Level 1 is the outermost. A heading is context for the blocks below it. */
  (
    | { type: 'heading'; text: string; level: number }
    | { type: 'paragraph'; text: string }
    /** A bullet, read with its heading or with a lead-in that ends in a colon. A numbered one has its `number`. */
    | { type: 'item'; text: string; number?: number }
    | { type: 'row'; header: string[]; cells: string[] }
    | { type: 'code'; text: string }
    /** A part of the file that could not be read. The text says which, and why. */
    | { type: 'unread'; text: string }
  );
