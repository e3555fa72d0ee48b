// The reasons for a score of points, as package scorecard defines them. form_derived.go writes the attribution.

/**
 * @typedef {{words: string, points: number, regular: boolean, itemReasons: [string, string]}} ScoreRange
 * @typedef {{combination: number, passes: boolean[], partners: string}} Link
 * @typedef {{feature: number, prefix: string, subject: string, ranges: ScoreRange[], links: Link[]}} Column
 * @typedef {{words: string, points: number, reason: string, parts: {column: number, link: number}[]}} Combination
 * @typedef {{columns: Column[], combinations: Combination[], base: number, scoreSign: number}} Attribution
 * @typedef {{index: number, text: string}} Located a column's range in one record, and its value in words
 */

/** @type {<T>(list: T[], index: number) => T} */
const getItem = (list, index) => /** @type {(typeof list)[number]} */ (list[index]);

/** @type {(points: number) => string} */
const formatPoints = (points) => (points > 0 ? `+${points}` : String(points));

/** @type {(attribution: Attribution, combination: Combination, located: Located[], excluded: number) => boolean} */
const passesParts = ({ columns }, { parts }, located, excluded) =>
  parts.every(({ column, link }) => column === excluded || getItem(getItem(columns, column).links, link).passes[getItem(located, column).index]);

/**
 * Lists the terms whose sum is the score.
 * @param {Attribution} attribution
 * @param {Located[]} located
 * @returns {string[]}
 */
export function listContributions(attribution, located) {
  const { base, columns, combinations } = attribution;
  return [
    ...(base === 0 ? [] : [`base: ${base}`]),
    ...located.map(({ index, text }, i) => `${getItem(columns, i).subject}${text}: ${formatPoints(getItem(getItem(columns, i).ranges, index).points)}`),
    ...combinations.filter((c) => passesParts(attribution, c, located, -1)).map(({ words, points }) => `${words}: ${formatPoints(points)}`),
  ];
}

/**
 * Lists the four columns that are furthest from their best regular range or, unless the decision is adverse, their worst.
 * @param {Attribution} attribution
 * @param {Located[]} located
 * @param {boolean} isAdverse
 * @returns {string[]}
 */
export function listReasons(attribution, located, isAdverse) {
  const sign = isAdverse ? attribution.scoreSign : -attribution.scoreSign;
  const reasons = attribution.columns.map(({ prefix, subject, ranges, links }, column) => {
    const { index, text } = getItem(located, column);
    const active = links
      .map((link) => ({ ...link, ...getItem(attribution.combinations, link.combination) }))
      .filter((link) => passesParts(attribution, link, located, column));
    const totals = ranges.map((range, i) => {
      const passed = active.filter(({ passes }) => passes[i]);
      const linked = passed.map(({ points, partners }) => ` and ${formatPoints(points)} in combination with ${partners}`).join("");
      return { ...range, passed, linked, total: sign * passed.reduce((sum, { points }) => sum + points, range.points) };
    });
    const current = getItem(totals, index);
    const baseline = totals.filter(({ regular }) => regular).reduce((best, range) => (range.total < best.total ? range : best));
    const itemReason = current.itemReasons[sign > 0 ? 1 : 0] || current.passed.find(({ points, reason }) => reason && sign * points > 0)?.reason;
    const unit = Math.abs(current.points) === 1 ? "point" : "points";
    const start = `${isAdverse ? prefix : ""}${itemReason ? `${itemReason}: ` : ""}${subject}${text}`;
    return {
      distance: current.total - baseline.total,
      words: `${start}: ${formatPoints(current.points)} ${unit}${current.linked}, against ${formatPoints(baseline.points)}${baseline.linked} when ${baseline.words}`,
    };
  });
  return reasons.filter(({ distance }) => distance > 0).sort((a, b) => b.distance - a.distance).slice(0, 4).map(({ words }) => words);
}
