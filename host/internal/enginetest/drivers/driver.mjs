// Runs JavaScript exports on the jobs that the Go tests hand over.

/** @typedef {{export: string, columns: {name: string}[], outputs: string[], batches: string[][][]}} Job */

/** @type {Record<string, (text: string) => unknown>} */
const decoders = {
  null: () => null,
  text: String,
  boolean: (text) => text === "true",
  integer: BigInt,
  instant: (text) => new Date(text),
  date: (text) => new Date(text),
  timestamp: String,
};

/** @type {(job: Job, row: string[]) => Record<string, unknown>} */
function record(job, row) {
  const entries = job.columns.flatMap(({ name }, i) => {
    const [, kind = "", text = ""] = /^(\w+):(.*)$/s.exec(row[i] ?? "") ?? [];
    return kind === "absent" ? [] : [[name, (decoders[kind] ?? Number)(text)]];
  });
  return Object.fromEntries(entries);
}

/** @type {(output: string, value: unknown) => unknown} */
function encodeOutput(output, value) {
  if (output === "reason_codes") return /** @type {string[]} */ (value).join(";");
  return typeof value === "number" ? String(value) : value;
}

/** @type {(job: Job) => Promise<unknown[]>} */
async function run(job) {
  const { decide } = await import(job.export);
  return job.batches.map((batch) => {
    try {
      const decisions = batch.map((row) => decide(record(job, row)));
      return { answers: decisions.map((d) => job.outputs.map((o) => encodeOutput(o, d[o]))) };
    } catch (error) {
      return { error: String(error) };
    }
  });
}

// By name, so that checking this file needs no typings of Node.
const [fs, { argv }] = await Promise.all(["node:fs", "node:process"].map((name) => import(name)));
const [jobs, results] = argv.slice(-2);
fs.writeFileSync(results, JSON.stringify(await Promise.all(JSON.parse(fs.readFileSync(jobs, "utf8")).map(run))));
