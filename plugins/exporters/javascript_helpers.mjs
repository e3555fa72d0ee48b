/**
 * A column's value, or null for undefined, NaN, empty text and the missing texts.
 * @type {(record: Record<string, unknown>, column: string, missing: unknown[]) => unknown}
 */
export function given(record, column, missing) {
  if (!(column in record) || (column in Object.prototype && !Object.hasOwn(record, column))) {
    throw new TypeError(`the record has no column ${JSON.stringify(column)}`);
  }
  const value = record[column] ?? null;
  return value === "" || Number.isNaN(value) || (typeof value === "string" && missing.includes(value)) ? null : value;
}

/** @type {(column: string, wanted: string, value: unknown) => TypeError} */
export function refusal(column, wanted, value) {
  return new TypeError(`${JSON.stringify(column)} must be ${wanted}, not the ${typeof value} ${String(value)}`);
}

/**
 * The digits of a whole number, unless a float may have lost some.
 * @type {(value: unknown) => string | null}
 */
export function digits(value) {
  return typeof value === "bigint" || Number.isSafeInteger(value) ? String(value) : null;
}

/** @type {(record: Record<string, unknown>, column: string, ...missing: unknown[]) => number} */
export function readNumber(record, column, ...missing) {
  const value = given(record, column, missing) ?? Number.NaN;
  if (typeof value !== "number" && typeof value !== "bigint") throw refusal(column, "a number", value);
  return missing.includes(Number(value)) ? Number.NaN : Number(value);
}

/** @type {(record: Record<string, unknown>, column: string, ...missing: unknown[]) => string | null} */
export function readCategory(record, column, ...missing) {
  const value = given(record, column, missing);
  if (value === null || typeof value === "string") return value;
  const text = digits(value);
  if (text === null) throw refusal(column, "text or a whole number", value);
  return missing.includes(text) ? null : text;
}

/** @type {(record: Record<string, unknown>, column: string, ...missing: unknown[]) => boolean | null} */
export function readBoolean(record, column, ...missing) {
  const value = given(record, column, missing);
  if (value === null || typeof value === "boolean") return value;
  if (!missing.includes(digits(value))) throw refusal(column, "true or false", value);
  return null;
}

/**
 * A date whose day and hour in UTC are those written. A Date is read in UTC.
 * @type {(record: Record<string, unknown>, column: string, ...missing: unknown[]) => Date | null}
 */
export function readDate(record, column, ...missing) {
  const value = given(record, column, missing);
  if (value === null) return null;
  const text = value instanceof Date ? value.toJSON() : value;
  if (typeof text !== "string" || !/^ISO_DATE$/.test(text)) {
    throw refusal(column, "a Date or ISO 8601 text", value);
  }
  if (value instanceof Date && missing.includes(text.replace("T00:00:00.000Z", ""))) return null;
  return new Date(`${text.slice(0, 10)}T${text.slice(11, 13) || "00"}:00Z`);
}

/** @type {(text: string | null, aliases: [spelling: string, category: string][]) => string | null} */
export function resolve(text, aliases) {
  return aliases.find(([spelling]) => spelling === text)?.[1] ?? text;
}

/** @type {(value: unknown, values: unknown[]) => boolean} */
export function isIn(value, values) {
  return values.includes(value);
}

/** @type {(x: number) => number | null} */
export function known(x) {
  return Number.isNaN(x) ? null : x;
}

/**
 * The distinct codes of the up to limit greatest positive distances. The sort is stable.
 * @type {(limit: number, ...reasons: [code: string, distance: number][]) => string[]}
 */
export function rank(limit, ...reasons) {
  const ranked = reasons.filter(([, distance]) => distance > 0).sort((a, b) => b[1] - a[1]);
  return [...new Set(ranked.slice(0, limit).map(([code]) => code))];
}

/** @type {(x: number, scale: number) => number} */
export function rounded(x, scale) {
  if (!Number.isFinite(x)) return Number.NaN;
  return Math.abs(x) * scale < 2 ** 52 ? Math.floor(x * scale + 0.5) / scale : x;
}

/** @type {(a: number, b: number) => number} */
export function divide(a, b) {
  return Number.isFinite(b) ? a / b : Number.NaN;
}

/** @type {(a: number, b: number) => number} */
export function least(a, b) {
  return Number.isFinite(a) && Number.isFinite(b) ? Math.min(a, b) : Number.NaN;
}

/** @type {(a: number, b: number) => number} */
export function greatest(a, b) {
  return Number.isFinite(a) && Number.isFinite(b) ? Math.max(a, b) : Number.NaN;
}

/** @type {(date: Date | null) => number} */
export function year(date) {
  return date ? date.getUTCFullYear() : Number.NaN;
}

/** @type {(date: Date | null) => number} */
export function month(date) {
  return date ? date.getUTCMonth() + 1 : Number.NaN;
}

/** @type {(date: Date | null) => number} */
export function day(date) {
  return date ? date.getUTCDate() : Number.NaN;
}

/** @type {(date: Date | null) => number} */
export function weekday(date) {
  return date ? date.getUTCDay() || 7 : Number.NaN;
}

/** @type {(date: Date | null) => number} */
export function hour(date) {
  return date ? date.getUTCHours() : Number.NaN;
}

/** @type {(first: Date | null, last: Date | null) => number} */
export function days(first, last) {
  return first && last ? Math.floor(last.getTime() / 86_400_000) - Math.floor(first.getTime() / 86_400_000) : Number.NaN;
}
