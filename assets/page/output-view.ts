/** The area under a cell: its saved output at first, then whatever runs in this browser. */

import type { Output } from "../protocol";
import { joined, type OutputOptions, outputHtml, preformatted } from "../render/output";
import { sanitizer } from "../render/sanitize";
import { element } from "./dom";

const sanitize = sanitizer(window);

export class OutputView {
  readonly #saved: Node[];
  #blocks: { output: Output; element: HTMLElement }[] = [];
  #waiting: Output[] = [];
  #drawing = Promise.resolve();
  #streaming = false;

  constructor(
    readonly element: HTMLElement,
    readonly options: OutputOptions,
  ) {
    this.#saved = [...element.childNodes];
  }

  get isLive(): boolean {
    return this.element.dataset.output === "live";
  }

  get isEmpty(): boolean {
    return this.element.childElementCount === 0;
  }

  /** The old output stays until there is a new one. Without `streaming` they swap at the end. */
  begin(streaming: boolean): void {
    this.#blocks = [];
    this.#streaming = streaming;
    if (streaming) this.element.style.minHeight = `${this.element.offsetHeight}px`;
  }

  add(output: Output): void {
    const both = joined(this.#waiting.at(-1), output);
    if (both) this.#waiting.pop();
    this.#waiting.push(both ?? output);
    this.#drawing = this.#drawing.then(() => this.#drawWaiting());
  }

  async end(): Promise<void> {
    await this.#drawing;
    this.#show();
    this.element.style.minHeight = "";
  }

  /** Put `input()`'s question under what has been printed so far. */
  async ask(prompt: string): Promise<string> {
    await this.#drawing;
    this.#show();
    const input = element("input", { type: "text", autocomplete: "off", autocapitalize: "off" });
    const form = element(
      "form",
      { className: "lab-ask" },
      element("label", {}, prompt || "Your answer:", input),
      element("button", { className: "lab-button" }, "Enter"),
    );
    const focused = document.activeElement as HTMLElement | null;
    this.element.append(form);
    input.focus();
    return new Promise((resolve) => {
      form.onsubmit = (event) => {
        event.preventDefault();
        focused?.focus({ preventScroll: true });
        form.remove();
        resolve(input.value);
      };
    });
  }

  /** Show no output at all. */
  clear(): void {
    this.element.replaceChildren();
    this.element.dataset.output = "saved";
  }

  showSaved(): void {
    this.element.replaceChildren(...this.#saved);
    this.element.dataset.output = "saved";
  }

  async #drawWaiting(): Promise<void> {
    for (const next of this.#waiting.splice(0)) {
      const both = joined(this.#blocks.at(-1)?.output, next);
      const block = (both && this.#blocks.pop()) || { output: next, element: element("div") };
      block.output = both ?? next;
      this.#blocks.push(block);
      block.element.innerHTML = await outputHtml(block.output, {
        options: this.options,
        sanitize,
      }).catch((error) => preformatted(`This output could not be shown. ${error}`, "stderr"));
      await pictureLoaded(block.element);
      if (this.#streaming) this.#show();
    }
  }

  #show(): void {
    const wanted = this.#blocks.map((block) => block.element).filter((block) => block.firstChild);
    for (const child of [...this.element.childNodes]) {
      if (!wanted.includes(child as HTMLElement)) child.remove();
    }
    this.element.append(...wanted.filter((block) => !block.isConnected));
    this.element.dataset.output = "live";
  }
}

/** Shown any sooner, a picture has no height for a frame, and the page below it jumps. */
async function pictureLoaded(block: HTMLElement): Promise<void> {
  const picture = block.querySelector<HTMLImageElement>(":scope > img");
  if (!picture || picture.complete) return;
  await new Promise((settle) => {
    picture.onload = picture.onerror = settle;
  });
}
