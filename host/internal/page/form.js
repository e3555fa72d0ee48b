// The form to try a record. Each page gives it the function that answers. form.go writes Field and Outcome.

/**
 * @typedef {{feature: number, column: string, label: string, type: "number" | "category" | "boolean" | "date",
 *   range?: [number, number], special?: number[], choices?: {value: string, label: string}[]}} Field
 * @typedef {{decision: string, colour: string, rule: string, evidence: string, probability?: string}} Outcome
 * @typedef {{column: string, text: string, fixed: boolean}} Entry what was typed in a field
 * @typedef {{text: string, wrong: boolean}} Remark on a field; a wrong one prevents a decision
 * @typedef {{title: string, points: string[]}} Section
 * @typedef {{notice?: string, remarks?: (Remark | null)[], outcome?: Outcome, score?: number,
 *   sections?: Section[], record?: object}} Answer
 * @typedef {{box: HTMLInputElement, remark: HTMLElement, read: () => Entry}} Control
 */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Adds a box to type in. A list beside it only fills the box, so that typing never picks a value.
 * @param {Field} field
 * @param {Entry | undefined} entry
 * @param {boolean} canFix
 * @returns {Control}
 */
function addField({ feature, column, label, type, range, special = [], choices = [] }, entry, canFix) {
  const value = choices.find((choice) => choice.value === entry?.text)?.label ?? entry?.text ?? "";
  const box = element("input", { id: `field-${feature}`, value, placeholder: "missing", spellcheck: false, autocapitalize: "off" });
  const remark = element("small", { id: `remark-${feature}`, className: "remark" });
  const fixed = element("input", { type: "checkbox", checked: entry?.fixed ?? false, ariaLabel: `Keep ${label} fixed` });
  const line = element("div", { className: "box" }, box);
  box.setAttribute("aria-describedby", remark.id);
  if (type === "number" && ![...(range ?? []), ...special].some((x) => x < 0)) box.inputMode = "decimal"; // an iPhone's has no minus sign
  if (choices.length > 0) {
    const picker = element("select", { tabIndex: -1, ariaLabel: `Values of ${label}` }, new Option("(missing)", ""));
    for (const choice of choices) picker.add(new Option(choice.label, choice.label));
    picker.selectedIndex = -1;
    picker.addEventListener("input", () => {
      box.value = picker.value;
      picker.selectedIndex = -1;
    });
    line.append(picker);
  }
  if (type === "date") {
    const picker = element("input", { type: "date", tabIndex: -1, ariaLabel: `Calendar for ${label}` });
    picker.addEventListener("input", () => {
      box.value = picker.value;
    });
    line.append(picker);
  }
  const heading = element("div", { className: "name" }, element("label", { htmlFor: box.id }, label));
  const hint = type === "date" ? "YYYY-MM-DD" : range?.join(" to ");
  if (hint) heading.append(element("small", {}, hint));
  if (canFix) heading.append(element("label", { className: "fixed" }, fixed, "fixed"));
  byId("fields").append(element("div", {}, heading, line, remark));
  const text = () => choices.find((choice) => choice.label === box.value)?.value ?? box.value;
  return { box, remark, read: () => ({ column, text: text(), fixed: fixed.checked }) };
}

/**
 * @param {Answer} answer
 * @param {Control[]} controls
 * @returns {void}
 */
function show({ notice, remarks = [], outcome, score, sections = [], record }, controls) {
  controls.forEach(({ box, remark }, i) => {
    remark.textContent = remarks[i]?.text ?? "";
    box.ariaInvalid = String(remarks[i]?.wrong ?? false);
  });
  const parts = [element("p", { className: "lead" }, "No decision")];
  if (outcome) {
    const decision = element("strong", { id: "decision", className: "class" }, outcome.decision);
    decision.style.setProperty("--colour", outcome.colour);
    parts[0] = element("p", { className: "lead" }, decision, " by rule ", element("code", { id: "rule" }, outcome.rule), `${outcome.evidence}.`);
    const risk = element("p", { className: "lead" }, outcome.probability ?? "");
    if (score !== undefined) risk.prepend("The score is ", element("b", { id: "score" }, String(score)), ". ");
    parts.push(risk);
  }
  for (const text of [notice, ...remarks.map((remark) => remark?.text)]) {
    if (text) parts.push(element("p", { className: "notice" }, text));
  }
  /** @type {(title: string, open: boolean, body: Node) => HTMLElement} */
  const fold = (title, open, body) => element("details", { open }, element("summary", {}, title), body);
  const lists = sections
    .filter(({ points }) => points.length > 0)
    .map(({ title, points }) => fold(title, points.length <= 12, element("ul", {}, ...points.map((point) => element("li", {}, point)))));
  if (record) lists.push(fold("The record as it was read, in JSON", false, element("pre", {}, JSON.stringify(record, null, 2))));
  byId("answer").replaceChildren(...parts, ...lists);
  for (const row of document.querySelectorAll("[data-rule]")) row.ariaCurrent = String(row.getAttribute("data-rule") === outcome?.rule);
}

/**
 * Builds the form, and answers whenever it changes. The entries are kept in the
 * browser's history, so that Back and a reload bring them again.
 * @param {Field[]} fields
 * @param {{ask: (entries: Entry[]) => Promise<Answer>, start?: Entry[], canFix?: boolean}} page
 * @returns {{save: () => void}}
 */
export function startForm(fields, { ask, start, canFix = false }) {
  /** @type {Entry[] | undefined} */
  const before = history.state ?? start;
  /** @type {(field: Field) => Entry | undefined} */
  const entryOf = (field) => before?.find(({ column }) => column === field.column);
  const controls = fields.map((field) => addField(field, entryOf(field), canFix));
  byId("form").append(element("button", {}, "Decide"));
  const entries = () => controls.map(({ read }) => read());
  const save = () => history.replaceState(entries(), "");
  let turn = 0;
  let saving = 0;
  const update = async () => {
    const mine = ++turn;
    byId("answer").ariaBusy = "true";
    const answer = await ask(entries());
    if (mine !== turn) return;
    show(answer, controls);
    byId("answer").ariaBusy = "false";
  };
  byId("form").addEventListener("input", () => {
    clearTimeout(saving);
    saving = setTimeout(save, 200); // browsers limit how often history changes
    update();
  });
  byId("form").addEventListener("submit", async (event) => {
    event.preventDefault();
    save();
    await update();
    byId("answer").scrollIntoView({ block: "nearest" });
  });
  const added = fields.filter((field) => !entryOf(field)).map(({ label }) => label);
  if (before && added.length > 0) show({ notice: `The rules have changed, and now also need ${added.join(", ")}.` }, controls);
  else if (before) update();
  return { save };
}
