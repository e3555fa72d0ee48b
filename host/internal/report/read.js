// Reads a typed value as `explain` does. The page has no Go to call, so the
// tests in host/internal/browser hold this file to the Go reader.

/**
 * @typedef {number | string | null} Value null is missing
 * @typedef {import("../page/form.js").Field & {start: string, values?: string[], aliases?: [string, string][],
 *   missing?: string[], codes?: number[], percent?: "whole" | "fraction", thousands?: boolean}} Input
 */

const noNumber = /^(n\/?a|\?|-?nan|null|\\n|<na>|none|nil|\.|n\.a\.|#(n\/a|name\?|(div\/0|value|ref|num|null)!))$/i;
const plainNumber = /^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/;
const groupedDigits = /^(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|[1-9]\d{0,2}([.' \u2019\u00a0\u202f\u2009])\d{3}(\3\d{3})*)$/;
const isoDate = /^(?!0000)(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/;
const currency = "US\\$|[RAC]\\$|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|CZK|kr|zł|Kč|\\p{Sc}";
const withUnit = new RegExp(`^(?<before>${currency})(?<rest>.*)$|^(?<start>.*?)(?<after>${currency}|%)$`, "su");

const advice = "write a plain number, such as 1234 or 0.12";

/** A Refusal says why a text is no value, in words that follow the text. */
class Refusal extends Error {}

/** @type {(text: string) => string} */
const trim = (text) => text.replace(/^[\s\x85\0\u200b]+|[\s\x85\0\u200b]+$/g, "");

/** @type {(text: string) => string} */
const foldWidth = (text) => text.replace(/[\u3000\uff00-\uffef]/g, (wide) => wide.normalize("NFKC"));

/** @type {(text: string) => string} the form in which a category is written down */
const clean = (text) => trim(text).replace(/^(-?\d+)[.,](?!000$)0+$/, "$1").normalize("NFC");

/** @type {(text: string) => string} what all spellings of a category have in common */
const key = (text) =>
  clean(foldWidth(text).toLowerCase().normalize("NFD").replace(/[^ı]+/g, (letters) => letters.toUpperCase()).toLowerCase())
    .replace(/\p{White_Space}+/gu, " ")
    .replace(/(\p{L})\.$/u, "$1");

/** @type {(text: string, words: string[]) => boolean} whether a trimmed text stands for no number or date */
const isMissing = (text, words) => text === "" || noNumber.test(text) || words.some((word) => word.toLowerCase() === text.toLowerCase());

/**
 * @param {string} text
 * @returns {[rest: string, sign: number]}
 */
function cutSign(text) {
  const negative = /^\((.+)\)$|^[-\u2212\u2013](.*)$|^(.*)-$/s.exec(text);
  return negative ? [negative[1] ?? negative[2] ?? negative[3] ?? "", -1] : [text.replace(/^\+/, ""), 1];
}

/**
 * Reads an unsigned number with any decimal mark and thousands, or returns NaN.
 * @param {string} text
 * @returns {number}
 */
function ungroup(text) {
  const at = Math.max(text.lastIndexOf("."), text.lastIndexOf(","));
  const hasDecimals = at >= 0 && text.indexOf(text.charAt(at)) === at;
  const whole = hasDecimals ? text.slice(0, at) : text;
  const plain = whole.replace(/\D/g, "") + (hasDecimals ? `.${text.slice(at + 1)}` : "");
  return groupedDigits.test(whole) && !/^,|,$/.test(text) ? readPlain(plain) : NaN;
}

/** @type {(text: string) => number} NaN unless the text is a finite number as programs write it */
const readPlain = (text) => (plainNumber.test(text) && Number.isFinite(Number(text)) ? Number(text) : NaN);

/**
 * Reads a number as people write it: also with a decimal comma, thousands, a unit, or an accountant's minus.
 * @param {string} text
 * @param {boolean} thousands whether 45.000 could mean 45000 in this column
 * @returns {{value: number, unit: string}}
 */
function parseNumber(text, thousands) {
  if (/e/i.test(text) && !Number.isNaN(readPlain(text))) return { value: Number(text), unit: "" };
  let [digits, sign] = cutSign(foldWidth(text));
  const { before, rest, start, after } = withUnit.exec(digits)?.groups ?? {};
  const unit = before ?? after ?? "";
  if (unit) digits = trim(rest ?? start ?? "");
  if (unit && sign > 0) [digits, sign] = cutSign(digits);
  const doubtful = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(digits)?.[1];
  if (doubtful === "," && (unit === "$" || unit === "£")) digits = digits.replace(",", "");
  else if (doubtful === "," || (doubtful && thousands)) throw new Refusal(`could have decimals or thousands; ${advice}`);
  return { value: sign * (/^(inf|infinity|∞)$/i.test(digits) ? Infinity : ungroup(digits)), unit };
}

/**
 * @param {Input} field
 * @param {string} text
 * @returns {number | null}
 */
function readNumber({ missing = [], codes = [], percent, range, thousands = false }, text) {
  if (isMissing(trim(text), missing)) return null;
  let { value, unit } = parseNumber(trim(text), thousands);
  if (Number.isNaN(value)) throw new Refusal("is not a number");
  if (unit === "%" && percent === "fraction" && Number.isFinite(value)) {
    value = Number(value.toExponential().replace(/e(.*)/, (_, exponent) => `e${exponent - 2}`)); // dividing would round twice
  } else if (unit === "%" && !percent && value !== 0 && range && range[0] >= -1 && range[1] <= 1) {
    throw new Refusal(`is per cent, but the rules know this column as fractions; ${advice}`);
  }
  return codes.includes(value) ? null : value;
}

/**
 * Returns the seconds since 1970 on the clock as written.
 * @param {Input} field
 * @param {string} text
 * @returns {number | null}
 */
function readDate({ missing = [] }, text) {
  if (isMissing(trim(text), [...missing, "NaT", "0000-00-00", "0000-00-00 00:00:00"])) return null;
  const [, day, minute = "00:00", second = ":00"] = isoDate.exec(trim(text)) ?? [];
  const written = `${day}T${minute}${second}.000Z`;
  const date = new Date(written);
  if (date.toJSON() !== written) throw new Refusal("is not a date written as 2024-12-31"); // Date takes 30 February for a day in March
  return date.getTime() / 1000;
}

/**
 * Reads a category or a truth value. A spelling that fits two categories is neither.
 * @param {Input} field
 * @param {string} text
 * @returns {string | null}
 */
function readCategory({ type, choices = [], aliases = [], missing = [] }, text) {
  /** @type {Map<string, string | null>} */
  const known = new Map([...choices.map(({ value }) => /** @type {const} */ ([value, value])), ...aliases]);
  for (const spelling of [...missing, ""]) known.set(spelling, null);
  const [cleaned, wanted] = [clean(text), key(text)];
  const exact = [text, cleaned].find((spelling) => known.has(spelling));
  if (exact !== undefined) return known.get(exact) ?? null;
  const alike = new Set([...known].filter(([spelling]) => key(spelling) === wanted).map(([, value]) => value));
  if (alike.size === 1) return [...alike][0] ?? null;
  if (type !== "boolean") return cleaned;
  if (/^(true|t|yes|y|1)$/i.test(cleaned)) return "true";
  if (/^(false|f|no|n|0)$/i.test(cleaned)) return "false";
  if (noNumber.test(cleaned)) return null;
  throw new Refusal("is not true or false");
}

/** @type {(value: Value) => Value} */
export const infinityAsText = (value) => (value === Infinity ? "+Inf" : value === -Infinity ? "-Inf" : value);

/**
 * Says what makes a value look like a slip, if anything does.
 * @param {Input} field
 * @param {Value} value
 * @returns {string | undefined}
 */
function doubt({ label, range, special = [], values }, value) {
  if (typeof value === "number" && range && !special.includes(value) && (value < range[0] || value > range[1])) {
    return `${infinityAsText(value)} is outside the usual range of ${label}, ${range.join(" to ")}`;
  }
  if (typeof value === "string" && values && !values.includes(value)) return `${JSON.stringify(value)} is not a known value of ${label}`;
  return undefined;
}

/**
 * @param {Input} field
 * @param {string} text
 * @returns {{value: Value, remark: import("../page/form.js").Remark | null}}
 */
export function readField(field, text) {
  try {
    const value = { number: readNumber, date: readDate, category: readCategory, boolean: readCategory }[field.type](field, text);
    const slip = doubt(field, value);
    return { value, remark: slip ? { text: slip, wrong: false } : null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { value: null, remark: { text: `${field.label}: ${JSON.stringify(text)} ${error.message}`, wrong: true } };
  }
}
