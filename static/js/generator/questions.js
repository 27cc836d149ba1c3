// Which question is current, which panels are open, and moving between a card and its blank.

export class Questions {
  #panels = new Map();
  #current = null;
  #spoken = "";

  constructor(root) {
    this.root = root;
    root.addEventListener("focusin", ({ target }) => {
      const holder = target.closest(".question, .blank");
      if (holder) this.#choose(holder.dataset.blank);
    });
  }

  get current() {
    return document.getElementById(`blank-${this.#current}`);
  }

  /** As the server reads it. */
  get openPanels() {
    return [...this.#panels].map((pair) => pair.join("-")).join(".");
  }

  togglePanel(blank, name) {
    if (this.#panels.get(blank) === name) this.#panels.delete(blank);
    else this.#panels.set(blank, name);
  }

  /** Says whether one was open. The focus goes back to the button that opened it. */
  closePanel(card) {
    card.querySelector("[aria-expanded=true]")?.focus();
    return this.#panels.delete(card.dataset.blank);
  }

  goTo(card) {
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: "center" });
  }

  step(distance) {
    const cards = [...this.root.querySelectorAll(".question")];
    // From a blank in the passage, the first step is to its own card.
    const isInPassage = document.activeElement.closest(".blank");
    const index = this.current ? cards.indexOf(this.current) + (isInPassage ? 0 : distance) : 0;
    this.goTo(cards[index]);
  }

  /** Colours each blank like its card, and tells a screen reader the current verdict. */
  paint() {
    for (const blank of this.root.querySelectorAll(".blank")) {
      blank.dataset.tone = document.getElementById(`blank-${blank.dataset.blank}`).dataset.tone;
    }
    for (const element of this.root.querySelectorAll(".blank, .question")) {
      element.toggleAttribute("data-current", element.dataset.blank === this.#current);
    }
    const verdict = [...(this.current?.querySelectorAll(".message") ?? [])].map((each) => each.textContent).join(" ");
    if (verdict !== this.#spoken) document.getElementById("announcer").textContent = this.#spoken = verdict;
  }

  #choose(blank) {
    if (blank === this.#current) return;
    this.#current = blank;
    this.paint();
    // Beside the questions the passage scrolls by itself, and follows the current one.
    const view = document.getElementById("text-views");
    const box = view.querySelector(".blank[data-current]")?.getBoundingClientRect();
    const { top, bottom, height } = view.getBoundingClientRect();
    if (box && (box.top < top || box.bottom > bottom)) view.scrollBy(0, box.top - top - height / 3);
  }
}
