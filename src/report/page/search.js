// The list of markers and cues, and its search.
"use strict";

/** @typedef {Marker | Cue} Place */

/** The list starts this long, and grows as its end comes into view. */
const FIRST_LISTED = 100;
const MOST_ADDED = 1000;

/**
 * What Unicode does not split into a plain letter and an accent.
 * @type {Record<string, string>}
 */
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ", "’": "'" };

/**
 * In lower case and without accents.
 * @param {string} text
 */
function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] || letter);
}

/**
 * What it can be found by.
 * @param {Place} place
 */
function wordsOf(place) {
  return "lane" in place ? `${place.name} ${place.source} ${place.file} ${place.lane.name}` : `${place.name} marker`;
}

/** @param {string} colour */
function swatch(colour, shape = "") {
  const element = make("span", `swatch ${shape}`);
  element.style.background = colour;
  return element;
}

class Search {
  /** @param {Mix} mix @param {(place: Place) => void} jump */
  constructor({ markers, cues, clock }, jump) {
    this.clock = clock;
    this.jump = jump;
    this.field = byId("search", HTMLInputElement);
    this.list = byId("index", HTMLElement);
    /** @type {Place[]} */
    this.places = [...markers, ...cues].sort((a, b) => a.at - b.at);
    this.texts = this.places.map((place) => folded(wordsOf(place)));
    this.found = this.places;

    this.field.addEventListener("input", () => this.update());
    this.field.addEventListener("keydown", ({ key, isComposing }) => {
      const first = key === "Enter" && this.found[0];
      if (isComposing || !(first || key === "Escape")) return;
      byId("timeline", HTMLElement).focus({ preventScroll: true });
      if (first) jump(first);
      else this.clear();
    });
    this.list.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight } = this.list;
      if (scrollTop + 2 * clientHeight >= scrollHeight) this.grow();
    });
    this.update();
  }

  clear() {
    if (!this.field.value) return;
    this.field.value = "";
    this.update();
  }

  /** Lists those that have every word of the search. */
  update() {
    const words = folded(this.field.value).split(/\s+/);
    this.found = this.places.filter((_, i) => words.every((word) => this.texts[i].includes(word)));
    byId("index-count", HTMLElement).textContent = this.found.length.toLocaleString("en");
    this.list.replaceChildren();
    this.list.scrollTop = 0;
    this.grow();
    if (!this.found.length)
      this.list.append(make("li", "hint", this.places.length ? "Nothing has that name." : "None."));
  }

  grow() {
    const listed = this.list.childElementCount;
    const more = this.found.slice(listed, listed + clamp(listed, FIRST_LISTED, MOST_ADDED));
    this.list.append(...more.map((place) => this.entry(place)));
  }

  /** @param {Place} place */
  entry(place) {
    return listButton(
      () => this.jump(place),
      "lane" in place ? swatch(place.lane.colour) : swatch(INK.marker, "marker"),
      make("span", "name", place.name),
      make("span", "place", this.clock.text(place.at)),
    );
  }
}
