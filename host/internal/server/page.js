// Has the service answer the form. page.go is the other end.
import { byId, startForm } from "../page/form.js";

/** @type {{version: string, fields: import("../page/form.js").Field[]}} */
const { version, fields } = JSON.parse(byId("model").textContent);

/**
 * @param {import("../page/form.js").Entry[]} entries
 * @returns {Promise<import("../page/form.js").Answer>}
 */
async function ask(entries) {
  try {
    // Not the page's whole address, which may hold a password that fetch refuses.
    const response = await fetch(location.origin + location.pathname, { method: "POST", body: JSON.stringify({ version, entries }) });
    const answer = await response.json();
    if (!response.ok) return { notice: `The service refused: ${answer.error}.` };
    document.getElementById("broken")?.remove(); // the answer has the news
    if (answer.version !== version) {
      form.save();
      location.reload();
    }
    return answer;
  } catch {
    return { notice: "The service did not answer. Try again." };
  }
}

const form = startForm(fields, { ask, canFix: true });
