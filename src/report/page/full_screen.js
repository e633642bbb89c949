// The picture on the full screen, with the page's own controls: those of a video alone would leave the sound behind.
"use strict";

class FullScreen {
  constructor() {
    this.deck = byId("deck", HTMLElement);
    document.addEventListener("fullscreenchange", () => this.mark(Boolean(document.fullscreenElement)));
  }

  get isOn() {
    return this.deck.classList.contains("full");
  }

  /** @param {boolean} on */
  mark(on) {
    this.deck.classList.toggle("full", on);
    byId("full-screen", HTMLElement).setAttribute("aria-pressed", String(on));
  }

  /**
   * Where the browser refuses, as on an iPhone, the picture still fills the window.
   * @param {boolean} on
   */
  turn(on) {
    this.mark(on);
    if (on && document.fullscreenEnabled) this.deck.requestFullscreen().catch(() => {});
    if (!on && document.fullscreenElement) document.exitFullscreen();
  }
}
