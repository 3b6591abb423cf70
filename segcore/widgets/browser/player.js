// <segcore-player>: pictures behind a play button and a slider. It needs no kernel and no other
// script, so it also serves in a static page.
//
// Its film is JSON in the data-film attribute, or an object given to load():
//   frames     image URLs
//   captions   a line of text for each frame
//   alt        what they all show, for a screen reader
//   label      the slider's name
//   values     what the slider reads at each frame; by default its number
//   under      an image URL to show beneath every frame; `over` likewise
//   frame      the one shown first
//   interval   milliseconds between frames
//   width      the largest width, in CSS pixels
// Only `frames` is required. A "change" event follows the end of a drag or of playing.

if (!customElements.get("segcore-player")) {
  const PARTS = `<style>
    :host { display: block; margin: auto; }
    [hidden] { display: none; }
    .stack { display: grid; grid-template-columns: minmax(0, 1fr); }
    img { grid-area: 1 / 1; width: 100%; }
    p { min-height: 1.4em; margin: 5px 0 0; line-height: 1.4; text-align: center; }
    p, .bar { contain: inline-size; overflow-wrap: anywhere; }
    .bar, label { display: flex; align-items: center; gap: 8px; }
    .bar { margin-top: 6px; }
    label, input { flex: 1; min-width: 60px; }
    output { min-width: 3em; font-variant-numeric: tabular-nums; }
    button { width: 4.5em; min-height: 30px; border: 1px solid #8888; border-radius: 5px;
      background: #8882; color: inherit; font: inherit; cursor: pointer; }
    </style>
    <div class="stack" part="pictures"><img alt=""><img><img alt=""></div><p></p>
    <div class="bar"><button>Play</button>
    <label><span></span><input type="range" min="0"></label><output></output></div>`;

  class Player extends HTMLElement {
    #film;
    #timer;
    #part = (selector) => this.shadowRoot.querySelector(selector);

    constructor() {
      super();
      this.attachShadow({ mode: "open" }).innerHTML = PARTS;
      this.#part("button").onclick = () => (this.#timer ? this.pause() : this.play());
      this.#part("input").oninput = () => this.#show();
      this.#part("input").onpointerdown = this.#part("input").onchange = () => this.pause();
      // Notebooks and books both have shortcuts of their own on these keys.
      this.onkeydown = (event) =>
        /^(Arrow.*|Home|End| )$/.test(event.key) && event.stopPropagation();
    }

    connectedCallback() {
      if (!this.#film && this.dataset.film) this.load(JSON.parse(this.dataset.film));
    }

    load(film) {
      this.#film = film;
      const [under, , over] = this.shadowRoot.querySelectorAll("img");
      for (const [image, url] of [
        [under, film.under],
        [over, film.over],
      ]) {
        image.hidden = !url;
        if (url) image.src = url;
      }
      this.style.maxWidth = film.width ? `${film.width}px` : "";
      this.#part("p").hidden = !film.captions?.length;
      this.#part("span").textContent = film.label || "frame";
      this.#part("input").max = film.frames.length - 1;
      this.frame = film.frame ?? 0;
    }

    get picture() {
      return this.#part("img + img");
    }

    get frame() {
      return this.#part("input").valueAsNumber;
    }

    set frame(index) {
      this.#part("input").value = index;
      this.#show();
    }

    play() {
      const atEnd = () => this.frame === this.#film.frames.length - 1;
      if (atEnd()) this.frame = 0;
      this.#part("button").textContent = "Pause";
      this.#timer = setInterval(() => {
        this.frame += 1;
        if (atEnd()) this.pause();
      }, this.#film.interval ?? 100);
    }

    pause() {
      this.#timer = clearInterval(this.#timer);
      this.#part("button").textContent = "Play";
      this.dispatchEvent(new Event("change"));
    }

    #show() {
      const { frames, captions, values, label, alt: subject } = this.#film;
      const value = values?.[this.frame] ?? `${this.frame + 1} / ${frames.length}`;
      const caption = captions?.[this.frame] ?? "";
      const alt = `${subject ?? ""} ${caption || `${label || "frame"} ${value}`}`.trim();
      Object.assign(this.picture, { src: frames[this.frame], alt });
      this.#part("p").textContent = caption;
      this.#part("output").value = this.#part("input").ariaValueText = value;
    }
  }
  customElements.define("segcore-player", Player);
}
