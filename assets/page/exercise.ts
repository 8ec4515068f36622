/** An exercise's grade and hints. Event: `pass`. */

import type { Grade } from "../protocol";
import type { Cell } from "./cell";
import { announce, part } from "./dom";
import { showVerdict } from "./verdict";

export class Exercise extends EventTarget {
  /** The last answer that passed. */
  passed: string | undefined;
  readonly #panel: HTMLElement;

  constructor(readonly cell: Cell) {
    super();
    this.#panel = part(cell.element, ".lab-grade");
    cell.addEventListener("edit", () => this.#panel.toggleAttribute("data-stale", true));
    cell.addEventListener("replace", () => this.#clear());

    // The stylesheet offers a hint once the one before it has been opened.
    for (const hint of cell.element.querySelectorAll(".lab-hint")) {
      hint.addEventListener("toggle", () => hint.setAttribute("data-opened", ""));
    }
  }

  /** While a check is under way the last grade stays readable, but is no longer claimed. */
  checking(): void {
    delete this.cell.element.dataset.grade;
    this.#panel.toggleAttribute("data-stale", true);
  }

  #clear(): void {
    delete this.cell.element.dataset.grade;
    this.#panel.hidden = true;
  }

  /** Take on the stored answer that passed, if there is one. */
  restore(passed: string | undefined): void {
    if (passed === this.passed) return;
    this.passed = passed;
    if (passed === this.cell.source) this.#show({ grade: "correct", message: "" }, passed);
    else this.#clear();
  }

  #show(grade: Grade, source: string): void {
    showVerdict(this.#panel, grade);
    this.#panel.hidden = false;
    this.#panel.toggleAttribute("data-stale", source !== this.cell.source);
    this.cell.element.dataset.grade = grade.grade;
  }

  graded(grade: Grade, source: string): void {
    this.#show(grade, source);
    announce(this.#panel.innerText);
    if (grade.grade !== "correct") return;
    this.passed = source;
    this.dispatchEvent(new Event("pass"));
  }
}
