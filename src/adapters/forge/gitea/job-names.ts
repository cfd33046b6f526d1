// The names that a job runs under, one for each cell of its matrix.
import { z } from "zod";

/** GitHub's limit. A larger matrix is not worked out. */
const MAX_CELLS = 256;

type Cell = Record<string, unknown>;

const Cells = z.array(z.record(z.string(), z.unknown())).default([]);
const Matrix = z.object({ include: Cells, exclude: Cells }).catchall(z.array(z.unknown()));

const MATRIX_VALUE = /\$\{\{\s*matrix((?:\.[\w-]+)+)\s*\}\}/g;
const VARIES_BY_CELL = /\b(matrix|strategy)\b/;

const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value ?? ""));

/** Expressions that are the same for each cell stay as written. A name that cannot be worked out is left out. */
export function namesOf(name: string, matrix: unknown = {}): string[] {
  const expression = name.indexOf("${{");
  if (expression >= 0 && VARIES_BY_CELL.test(name.replace(MATRIX_VALUE, "").split("${{").slice(1).join()))
    return [];
  return cellsOf(matrix).map((cell) => {
    const keys = Object.keys(cell).sort();
    if (keys.length === 0) return name;
    if (expression < 0) return `${name} (${keys.map((key) => textOf(cell[key])).join(", ")})`;
    return name.replace(MATRIX_VALUE, (_, path: string) => valueAt(cell, path.slice(1).toLowerCase()));
  });
}

/** Expressions ignore the case of a key. */
function valueAt(cell: Cell, path: string): string {
  let value: unknown = cell;
  for (const key of path.split("."))
    value = Object.entries(value ?? {}).find(([one]) => one.toLowerCase() === key)?.[1];
  return value === undefined || value === null ? "" : textOf(value);
}

function cellsOf(matrix: unknown): Cell[] {
  const parsed = Matrix.safeParse(matrix).data;
  if (!parsed) return [];
  const { include, exclude, ...axes } = parsed;
  let cells: Cell[] = [{}];
  for (const [key, values] of Object.entries(axes)) {
    if (cells.length * values.length > MAX_CELLS) return [];
    cells = cells.flatMap((cell) => values.map((value) => ({ ...cell, [key]: value })));
  }
  if (Object.keys(axes).length === 0) return include.length > 0 ? include : cells;

  const fits = (entry: Cell, cell: Cell) =>
    Object.keys(entry).every((key) => !Object.hasOwn(axes, key) || textOf(entry[key]) === textOf(cell[key]));
  const kept = cells.filter((cell) => !exclude.some((entry) => fits(entry, cell)));
  const added = include.filter((entry) => !kept.some((cell) => fits(entry, cell)));
  const extended = kept.map((cell) => Object.assign({}, cell, ...include.filter((one) => fits(one, cell))));
  return [...extended, ...added];
}
