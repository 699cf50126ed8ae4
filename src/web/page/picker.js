// Turns clicks on tiles into one of the choices of a question. It knows only the list that it is given.

/** @import {Choice, Hint, Question, Request} from "./types.js" */

const MOST_SUGGESTIONS = 10;

export class Picker {
  /** The names of the marked tiles. Where there are slots, each has its place, and may be empty.
   * @type {string[]} */
  marks = [];
  /** The menu that is open. @type {string | null} */
  menu = null;
  /** @type {Hint | "awaited" | null} */
  hint = null;
  shownAt = performance.now();

  /** @param {Question} question */
  constructor(question) {
    this.question = question;
    this.choices = question.choices.map((choice, place) => ({ ...choice, place }));
    this.hasSlots = question.slots.length > 0;
    this.takesMarks = this.hasSlots || (question.combines_tiles && this.choices.some(({ tiles }) => tiles.length > 0));
    this.marks = question.slots.map(() => "");
  }

  /** @param {number} choice @returns {Request} */
  choose(choice) {
    return { type: "choose", question: this.question.number, choice };
  }

  /** Whether any choice takes the tile. @param {string} name */
  offers(name) {
    return this.choices.length === 0 || this.choices.some(({ tiles }) => tiles.includes(name));
  }

  /** The choices that take all these tiles. */
  fitting(names = this.marks) {
    return this.choices.filter(({ tiles }) => tiles.length > 0 && names.every((name) => tiles.includes(name)));
  }

  /** Gives the answer, if the click makes one. @param {string} name @returns {Request | null} */
  click(name) {
    if (!this.takesMarks) return this.choose(this.fitting([name])[0].place);
    if (this.hasSlots) {
      const [own, free] = [this.marks.indexOf(name), this.marks.indexOf("")];
      if (own >= 0) this.marks[own] = "";
      else this.marks[free >= 0 ? free : this.marks.length - 1] = name;
    } else if (this.marks.includes(name)) {
      this.marks = this.marks.filter((mark) => mark !== name);
    } else {
      this.marks = this.fitting([...this.marks, name]).length > 0 ? [...this.marks, name] : [name];
    }
    return null;
  }

  /** @param {string[]} names */
  mark(names) {
    this.marks = this.hasSlots ? this.question.slots.map((_, place) => names[place] ?? "") : [...names];
  }

  /** The answer that the slots make. Listed tiles may also go one at a time. @returns {Request | null} */
  filling() {
    const tiles = this.marks.filter(Boolean);
    const isEnough = tiles.length >= (this.choices.length > 0 ? 1 : this.marks.length);
    return isEnough ? { type: "fill", question: this.question.number, tiles } : null;
  }

  /** The choices that take just the marked tiles. */
  meant() {
    return this.fitting().filter(({ tiles }) => tiles.length === this.marks.length);
  }

  /** Larger choices that the marks could become: wagers first, then the longest. */
  suggestions() {
    const larger = this.fitting().filter(({ tiles }) => tiles.length > Math.max(1, this.marks.length));
    const distinct = [...new Map(larger.toReversed().map((choice) => [choice.label, choice])).values()].reverse();
    return distinct.sort((a, b) => Number(b.is_wager) - Number(a.is_wager) || b.tiles.length - a.tiles.length).slice(0, MOST_SUGGESTIONS);
  }

  /** The choices without tiles. Those of one menu stay together. */
  words() {
    /** @type {Map<string | number, (Choice & {place: number})[]>} */
    const groups = new Map();
    for (const choice of this.choices.filter(({ tiles }) => tiles.length === 0)) {
      const key = choice.menu ?? choice.place;
      groups.set(key, [...(groups.get(key) ?? []), choice]);
    }
    return [...groups.values()];
  }

  /** @param {Hint} hint */
  takeHint(hint) {
    this.hint = hint;
    if (this.takesMarks) this.mark(hint.tiles);
    const choice = this.choices[hint.choice ?? -1];
    if (choice && !this.words().some(([first]) => first === choice)) this.menu = choice.menu;
  }

  /** @param {string} name */
  isHinted(name) {
    return this.hint !== "awaited" && Boolean(this.hint?.tiles.includes(name));
  }
}
