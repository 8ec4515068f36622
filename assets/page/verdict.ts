/** A grade in words, with the case that failed. */

import type { Grade } from "../protocol";
import { errorHtml, preformatted } from "../render/output";
import { element, part } from "./dom";

const VERDICTS = { correct: "Correct.", incorrect: "Not yet.", error: "Your code did not finish." };

export function showVerdict(panel: HTMLElement, grade: Grade): void {
  const message = grade.message.replace(/^Correct\W*/, "");
  const verdict = element("strong", {}, VERDICTS[grade.grade]);
  part(panel, ".lab-verdict").replaceChildren(verdict, " ", message);
  for (const advice of panel.querySelectorAll<HTMLElement>("[data-mistake]")) {
    advice.hidden = advice.dataset.mistake !== String(grade.mistake);
  }
  part(panel, ".lab-evidence").innerHTML = evidenceHtml(grade);
}

function evidenceHtml({ failure, error }: Grade): string {
  const facts = { Input: failure?.input, Expected: failure?.expected, "You gave": failure?.got };
  const rows = Object.entries(facts).map(([name, text]) =>
    text ? `<dt>${name}</dt><dd>${preformatted(text, "stdout")}</dd>` : "",
  );
  return (rows.some(Boolean) ? `<dl>${rows.join("")}</dl>` : "") + (error ? errorHtml(error) : "");
}
