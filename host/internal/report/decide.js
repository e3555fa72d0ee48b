// Answers the form inside the page, as ruleset.Match would. form.go writes the model.
import { byId, startForm } from "../page/form.js";
import { formulaValue } from "./formula.js";
import { infinityAsText, readField } from "./read.js";
import { listContributions, listReasons } from "./reasons.js";

/**
 * @typedef {import("./read.js").Value} Value
 * @typedef {{value: number, open: boolean}} Bound
 * @typedef {{feature: number, words: string, kind: "within" | "in" | "notIn", low?: Bound, high?: Bound,
 *   listed?: Value[], orMissing: boolean}} Test
 * @typedef {import("../page/form.js").Outcome & {reason?: string, when: Test[], adverse: boolean,
 *   band: boolean, calibrated: boolean, explainedByPoints: boolean}} Rule
 * @typedef {{feature: number, label: string, formula?: import("./formula.js").Formula, decimals: number, base: number,
 *   items?: {when: Test[], add: number}[]}} Derived
 * @typedef {{feature: number, label: string, values: Value[]}} Tested a feature, with an ordinary value in each of its cells
 */

/**
 * @type {{fields: import("./read.js").Input[], derived: Derived[], rules: Rule[], tested: Tested[], score: number, positive?: string,
 *   calibration?: {intercept: number, slope: number}, attribution?: import("./reasons.js").Attribution, rangeTests?: Test[][]}}
 */
const model = JSON.parse(byId("model").textContent);

/**
 * @param {Test} test
 * @param {Value[]} record
 * @returns {boolean}
 */
function passes({ feature, kind, low, high, listed = [], orMissing }, record) {
  const value = record[feature] ?? null;
  if (value === null) return orMissing;
  if (kind !== "within" || typeof value === "string") return listed.includes(value) === (kind === "in");
  const above = !low || value > low.value || (value === low.value && !low.open);
  const below = !high || value < high.value || (value === high.value && !high.open);
  return above && below;
}

/** @type {(when: Test[], record: Value[]) => boolean} */
const matches = (when, record) => when.every((test) => passes(test, record));

/** @type {(items: {when: Test[], add: number}[], record: Value[]) => number} */
const points = (items, record) => items.reduce((sum, { when, add }) => (matches(when, record) ? sum + add : sum), 0);

/**
 * Works out the derived features of a record, but for those that it already has, and returns the deciding rule.
 * @param {Value[]} record
 * @returns {Rule}
 */
function decideRecord(record) {
  for (const { feature, formula, decimals, base, items = [] } of model.derived) {
    record[feature] ??= formula ? formulaValue(formula, decimals, record) : base + points(items, record);
  }
  return /** @type {Rule} */ (model.rules.find(({ when }) => matches(when, record)));
}

/**
 * Says so if filling in missing values alters the decision. It tries each value alone,
 * the values that each rule asks for, and those at either end of the score.
 * @param {Value[]} inputs
 * @param {Value[]} record
 * @param {string} decision
 * @returns {string[]}
 */
function describeMissing(inputs, record, decision) {
  /** @typedef {{tested: Tested, value: Value}} Filled */
  const missing = model.tested.filter(({ feature }) => (record[feature] ?? null) === null);
  /** @type {(filled: Filled[]) => {rule: Rule, score: number}} */
  const decideFilled = (filled) => {
    const trial = [...inputs];
    for (const { tested, value } of filled) trial[tested.feature] = value;
    return { rule: decideRecord(trial), score: Number(trial[model.score] ?? 0) };
  };
  const choices = missing.map((tested) => tested.values.map((value) => ({ tested, value })));
  /** @type {(when: Test[], filled: Filled) => boolean} */
  const isAsked = (when, { tested: { feature }, value }) => {
    const tests = when.filter((test) => test.feature === feature);
    return tests.length > 0 && matches(tests, Object.assign([], { [feature]: value }));
  };
  const byScore = model.score < 0 ? [] : choices.map((list) => list.toSorted((a, b) => decideFilled([a]).score - decideFilled([b]).score));
  const trials = [
    ...choices.flat().map((filled) => [filled]),
    ...model.rules.map(({ when }) => choices.flatMap((list) => list.find((filled) => isAsked(when, filled)) ?? [])),
    byScore.flatMap((list) => list.slice(0, 1)),
    byScore.flatMap((list) => list.slice(-1)),
  ];
  const altering = trials.find((filled) => filled.length > 0 && decideFilled(filled).rule.decision !== decision);
  if (!altering) return [];
  return [`with a value for ${altering.map(({ tested }) => tested.label).join(" and ")}, the decision could be ${decideFilled(altering).rule.decision}`];
}

/**
 * @param {Rule} rule
 * @param {Value[]} record
 * @returns {import("../page/form.js").Section[]}
 */
function describePoints({ adverse, explainedByPoints }, record) {
  const { attribution, rangeTests = [] } = model;
  if (!attribution) return [];
  const located = attribution.columns.map(({ feature }, column) => {
    const value = record[feature] ?? null;
    const isCategory = model.fields.some((field) => field.feature === feature && field.type === "category");
    const text = value !== null && isCategory ? JSON.stringify(value) : String(infinityAsText(value) ?? "missing");
    return { index: (rangeTests[column] ?? []).findIndex((test) => passes(test, record)), text };
  });
  return [
    { title: "What moves the score most", points: explainedByPoints ? listReasons(attribution, located, adverse) : [] },
    { title: "How the points add up", points: [...listContributions(attribution, located), `in all: ${record[model.score]}`] },
  ];
}

/**
 * @param {Rule} rule
 * @param {Value} score
 * @returns {string | undefined}
 */
function describeProbability({ calibrated, probability }, score) {
  if (!calibrated || !model.calibration || !Number.isFinite(score)) return probability;
  const percent = 100 / (1 + Math.exp(-model.calibration.intercept - model.calibration.slope * Number(score)));
  const decimals = [1, 2, 3, 4, 5, 6, 7].find((count) => Number(percent.toFixed(count)) % 100 !== 0) ?? 8;
  return `The probability of ${model.positive} is ${percent.toFixed(decimals)}%.`;
}

/**
 * Lists the tests that settle a decision: those of its rule, and those that kept earlier rules from another.
 * @param {Rule} rule
 * @param {Value[]} inputs
 * @param {Value[]} record with its derived features
 * @returns {import("../page/form.js").Section[]}
 */
function trace(rule, inputs, record) {
  /** @type {(earlier: Rule) => string[]} */
  const failed = ({ when }) => when.filter((test) => !passes(test, record)).map(({ words }) => words);
  const earlierRules = model.rules.slice(0, model.rules.indexOf(rule)).filter(({ decision }) => decision !== rule.decision);
  const nearestBand = earlierRules.findLast(({ band }) => band);
  const others = earlierRules.filter((other) => !other.band || other === nearestBand);
  return [
    { title: "Why", points: [...(rule.reason ? [rule.reason] : []), ...rule.when.map(({ words }) => words)] },
    { title: "A missing value decided this", points: describeMissing(inputs, record, rule.decision) },
    ...describePoints(rule, record),
    { title: "Why not an earlier rule", points: others.map((other) => `${other.rule} applies only when ${failed(other).join(" and ")}`) },
    { title: "Worked out from the columns", points: model.derived.map(({ feature, label }) => `${label} is ${record[feature] ?? "missing"}`) },
  ];
}

/** @type {(type: string, value: Value) => Value | boolean} a value as the service takes it */
function asJSON(type, value) {
  if (type === "boolean" && value !== null) return value === "true";
  if (type === "date" && value !== null) return new Date(1000 * Number(value)).toISOString().replace(/(T00:00:00)?\.000Z$/, "");
  return infinityAsText(value);
}

/**
 * @param {import("../page/form.js").Entry[]} entries
 * @returns {Promise<import("../page/form.js").Answer>}
 */
async function ask(entries) {
  /** @type {Value[]} */
  const record = [];
  const remarks = model.fields.map((field, i) => {
    const { value, remark } = readField(field, entries[i]?.text ?? "");
    record[field.feature] = value;
    return remark;
  });
  if (remarks.some((remark) => remark?.wrong)) return { remarks };
  const inputs = [...record];
  const rule = decideRecord(record);
  const score = record[model.score] ?? null;
  const outcome = { ...rule, probability: describeProbability(rule, score) };
  const read = model.fields.map(({ column, type, feature }) => [column, asJSON(type, record[feature] ?? null)]);
  return { remarks, outcome, score: typeof score === "number" ? score : undefined, sections: trace(rule, inputs, record), record: Object.fromEntries(read) };
}

startForm(model.fields, { ask, start: model.fields.map(({ column, start }) => ({ column, text: start, fixed: false })) });
