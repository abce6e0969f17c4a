import type { Place } from '@brain/documents';

/** Such as "page 4" or "sheet Costs, row 12"; '' for a passage with no place. */
export function placeName({ page, slide, sheet, row, line }: Place): string {
  const units = Object.entries({ page, slide, sheet, row, line: row ? undefined : line });
  return units.flatMap(([unit, at]) => (at ? `${unit} ${at}` : [])).join(', ');
}
