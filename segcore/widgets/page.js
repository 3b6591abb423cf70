// ipycanvas reports every event and swallows the wheel and the keys. These listeners run
// first, and let through only what makes a stroke.

function brushCursor(diameter) {
  const middle = Math.ceil(diameter / 2) + 2;
  const circle = `<circle cx="${middle}" cy="${middle}" r="${diameter / 2}" fill="none"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${2 * middle}" height="${2 * middle}">
    ${circle} stroke="black" stroke-width="3"/>${circle} stroke="white"/></svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}") ${middle} ${middle}, crosshair`;
}

function render({ model, el, signal }) {
  const frame = () => el.closest(".segcore");
  const listen = (type, selector, handler) =>
    window.addEventListener(
      type,
      (event) => {
        const ours = event.target.closest?.(".segcore") === frame() && frame();
        if (ours && event.target.matches(selector)) handler(event, event.target);
      },
      { capture: true, passive: false, signal },
    );
  const setCursor = (canvas) => {
    const diameter = (model.get("brush") * canvas.clientWidth) / canvas.width;
    canvas.style.cursor = diameter ? brushCursor(diameter) : "";
  };
  model.on("change:brush", () => frame()?.querySelectorAll("canvas").forEach(setCursor));
  listen("pointerover", "canvas", (_, canvas) => setCursor(canvas));

  listen("pointerdown", "canvas", (event, canvas) => {
    // The frame takes the focus: a focused canvas would scroll the page and trap Tab.
    canvas.removeAttribute("tabindex");
    frame().tabIndex = -1;
    frame().focus({ preventScroll: true });
    // A stroke may leave the picture and come back.
    if (event.button === 0) canvas.setPointerCapture(event.pointerId);
  });
  listen("mousedown", "canvas", (event) => event.button !== 0 && event.stopPropagation());
  listen("mousemove", "canvas", (event) => !(event.buttons & 1) && event.stopPropagation());

  // The wheel scrolls the page. With Ctrl, or as a trackpad pinch, it zooms.
  listen("wheel", "canvas", (event, canvas) => {
    event.stopPropagation();
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const scale = canvas.width / canvas.clientWidth;
    const steps = Math.max(-1, Math.min(1, -event.deltaY / 40));
    model.send({ zoom: 1.25 ** steps, about: [event.offsetX * scale, event.offsetY * scale] });
  });

  // Shift+Enter would run this cell again and lose the strokes. Go to the next cell instead.
  listen("keydown", "*", (event) => {
    const cell = el.closest(".jp-Cell");
    if (!cell || event.key !== "Enter" || !event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    cell.focus({ preventScroll: true });
    const down = { key: "ArrowDown", keyCode: 40, bubbles: true, cancelable: true };
    cell.dispatchEvent(new KeyboardEvent("keydown", down));
  });

  // Left to Jupyter, "1" would turn the cell into a heading and "x" would cut it.
  listen("keydown", ":not(input)", (event, target) => {
    if (event.key.startsWith("Arrow") && target !== frame()) return;
    const command = event.ctrlKey || event.metaKey;
    const prefix = command ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "";
    const key = prefix + event.key.toLowerCase();
    if (model.get("shortcuts").includes(key)) {
      event.preventDefault();
      event.stopPropagation();
      model.send({ key });
    } else if (key.length === 1) {
      event.stopPropagation();
    }
  });
}

export default { render };
