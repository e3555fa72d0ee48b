// Works out a formula as ruleset.Formula does. NaN is missing, and a date is a number of seconds.

/** @typedef {{op: string, args?: Formula[], feature?: number, number?: number}} Formula */

const secondsPerDay = 86400;

/** @type {(seconds: number) => Date} */
const date = (seconds) => new Date(1000 * seconds);

/** @type {Record<string, (a: number, b: number) => number>} */
const operations = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  min: Math.min,
  max: Math.max,
  negate: (a) => -a,
  abs: Math.abs,
  year: (a) => date(a).getUTCFullYear(),
  month: (a) => date(a).getUTCMonth() + 1,
  day: (a) => date(a).getUTCDate(),
  weekday: (a) => date(a).getUTCDay() || 7,
  hour: (a) => date(a).getUTCHours(),
  days: (a, b) => Math.floor(b / secondsPerDay) - Math.floor(a / secondsPerDay),
};

/**
 * @param {Formula} formula
 * @param {import("./read.js").Value[]} record
 * @returns {number}
 */
function evaluate({ op, args = [], feature = 0, number = 0 }, record) {
  const operation = operations[op];
  if (!operation) return op === "number" ? number : Number(record[feature] ?? NaN);
  const [a = 0, b = 0] = args.map((arg) => evaluate(arg, record));
  const result = operation(a, b);
  return [a, b, result].every(Number.isFinite) ? result : NaN;
}

/**
 * Returns a formula's rounded value, or null if it is missing.
 * @param {Formula} formula
 * @param {number} decimals
 * @param {import("./read.js").Value[]} record
 * @returns {number | null}
 */
export function formulaValue(formula, decimals, record) {
  const x = evaluate(formula, record);
  const scale = Number(`1e${decimals}`);
  if (!Number.isFinite(x)) return null;
  return Math.abs(x * scale) < 2 ** 52 ? Math.floor(x * scale + 0.5) / scale : x;
}
