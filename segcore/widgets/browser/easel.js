// One view of a Scribbler or a Sketchpad: lays out the parts, and keeps them up to date.

const KEYBOARD_HINT =
  "Arrows move the ring, with Shift finely. Space puts the pen down, and lifts it.";

// An ipycanvas to draw on, above its caption.
async function drawingPanel(manager, id) {
  const { el: canvas } = await manager.create_view(await manager.get_model(id));
  canvas.className = "segcore-canvas";
  canvas.removeAttribute("tabindex");
  const label = "The picture. Space and the arrow keys draw on it";
  const surface = element(
    "div",
    "surface",
    { tabIndex: 0, role: "application", ariaLabel: label },
    canvas,
  );
  const caption = element("div", "caption");
  return { canvas, surface, caption, node: element("div", "panel", {}, surface, caption) };
}

// The picture that a lesson's function or a callback returned.
function sidePanel(model) {
  const picture = element("img", "picture", { alt: "What comes of your drawing" });
  const node = element("div", "panel", {}, picture);
  const show = () => {
    const { file, width } = model.get("_side");
    node.hidden = !file;
    URL.revokeObjectURL(picture.src);
    if (!file) return;
    picture.src = URL.createObjectURL(new Blob([file], { type: "image/png" }));
    Object.assign(node.style, { maxWidth: `${width}px`, flex: `${width} 1 ${0.6 * width}px` });
  };
  model.on("change:_side", show);
  show();
  return node;
}

// The slider of a replay view. Its frames are painted on the canvas, not in the player.
function timeline(link, model, onFrame) {
  const node = document.createElement("segcore-player");
  const load = () => {
    const frames = model.get("_film");
    node.hidden = !frames.length;
    if (frames.length) node.load({ frames, frame: link.state.choices.frame });
    onFrame();
  };
  node.picture.onload = onFrame;
  node.onchange = () => link.do("choose", { name: "frame", value: node.frame });
  model.on("change:_film", load);
  load();
  return node;
}

// The status line, and a note over the picture for what must not be missed.
function messages(link, hand) {
  const line = element("div", "status", { role: "status" });
  const text = element("span");
  let dismissed;
  const answers = [true, false].map((replace) =>
    element("button", "answer", { onclick: () => link.do("answer", { replace }) }),
  );
  const dismiss = iconButton("times", "Dismiss", () => {
    dismissed = link.status[1];
    link.tell(undefined);
  });
  const note = element("div", "note", { role: "alert" }, text, ...answers, dismiss);
  const write = (node, owner, [state, words]) => {
    if (node.textContent !== words) node.textContent = words;
    owner.dataset.state = state;
  };
  const update = ({ offered }) => {
    const { status, lost, offline, notice } = link;
    write(
      line,
      line,
      hand.cursor && !["busy", "error"].includes(status[0]) ? ["hint", KEYBOARD_HINT] : status,
    );
    const asking = offered && !lost;
    const shown =
      (asking && ["hint", offered[0]]) ||
      ((lost || offline) && status) ||
      (notice && Object.entries(notice)[0]) ||
      (status[0] === "error" && status[1] !== dismissed && status);
    note.hidden = !shown;
    if (shown) write(text, note, shown);
    answers.forEach((button, index) => {
      button.hidden = !asking;
      if (asking && button.textContent !== offered[index + 1])
        button.textContent = offered[index + 1];
    });
    dismiss.hidden = asking || lost || offline;
  };
  return { line, node: element("div", "notes", {}, note), update };
}

function followKeys(listen, keys, hand, panels) {
  listen("keydown", (event) => {
    const { target, shiftKey } = event;
    const command = event.ctrlKey || event.metaKey;
    const key = (command ? (shiftKey ? "ctrl+shift+" : "ctrl+") : "") + event.key.toLowerCase();
    const canvas = panels.find(({ surface }) => surface === target)?.canvas;
    let action = target.type === "text" && key !== "escape" ? undefined : keys[key];
    if (canvas && key in ARROWS) action = () => hand.arrow(ARROWS[key], shiftKey ? 1 : 12, canvas);
    if (canvas && key === " ") action = () => event.repeat || hand.space(canvas);
    if (action) {
      event.preventDefault();
      action();
    }
    // Left to Jupyter, "m" would turn the cell into Markdown, and Enter would leave the button.
    const typed =
      key.length === 1 || key in ARROWS || key === "ctrl+v" || (key === "enter" && !shiftKey);
    if (action || (typed && target.localName !== "segcore-player")) event.stopPropagation();
  });
}

async function renderEasel(link, { model, el, signal }) {
  const { kind, clicking, canvases, palette, films = [] } = model.get("_fixed");
  const root = element("div", kind);
  root.classList.add("segcore");
  // On the window and capturing, so that these come before Jupyter's own listeners.
  const listen = (type, handler, { anywhere, focused } = {}) => {
    const ours = (event) =>
      anywhere || root.contains(focused ? document.activeElement : event.target);
    window.addEventListener(type, (event) => ours(event) && handler(event), {
      capture: true,
      signal,
    });
  };
  const panels = await Promise.all(canvases.map((id) => drawingPanel(model.widget_manager, id)));
  const focus = (panel = panels[0]) => panel.surface.focus({ preventScroll: true });

  let frame;
  const redraw = () => (frame ??= requestAnimationFrame(draw));
  const hand = new Hand(link, redraw);
  const zoom = (factor) => () => hand.zoom(factor);
  const keys = { "+": zoom(ZOOM_STEP), "=": zoom(ZOOM_STEP), "-": zoom(1 / ZOOM_STEP), 0: zoom(0) };
  const full = kind === "scribbler";
  const [choices, files] = full ? [choiceMenus(link), fileMenus(link, listen)] : [];
  const [pens, tools] = clicking
    ? []
    : [penRow(link, hand, keys, full), toolStrip(hand, keys, full)];
  const [said, player] = [messages(link, hand), timeline(link, model, redraw)];
  keys.escape = () => {
    files?.close();
    hand.set({ stroke: undefined, cursor: undefined });
  };
  followKeys(listen, keys, hand, panels);
  for (const panel of panels) {
    followPointers(panel.canvas, hand, () => focus(panel));
    panel.surface.onpointerenter = panel.surface.onpointerleave = redraw;
    panel.surface.onkeyup = ({ key }) => key === "Tab" && hand.set({ cursor: MIDDLE });
    panel.surface.onblur = () =>
      hand.cursor && (hand.stroke && hand.lift(), hand.set({ cursor: undefined }));
  }
  const pictures = element(
    "div",
    "panels",
    {},
    ...panels.map(({ node }) => node),
    sidePanel(model),
  );
  if (full) root.append(element("div", "row", {}, choices.node, files.node));
  if (pens) root.append(pens.node);
  root.append(
    said.node,
    element("div", "middle", {}, tools?.node ?? "", pictures),
    player,
    said.line,
  );

  let opening;
  function draw() {
    frame = undefined;
    const { state, sheets } = link;
    if (opening !== (opening = state.kept.opening))
      Object.assign(hand, { window: WHOLE, stroke: undefined });
    const focused = root.contains(document.activeElement) && document.activeElement;
    for (const part of [choices, files, pens, tools, said]) part?.update(state);
    if (focused && focused.closest("[hidden]")) focus();

    const [width, height] = state.size;
    const density = Math.min(Math.ceil(devicePixelRatio), 2);
    const { view } = state.choices;
    const scene = {
      sheets,
      window: hand.window,
      shape: state.shape,
      film: films.includes(view) && !player.hidden && player.picture.naturalWidth && player.picture,
      ink: hand.stroke && !clicking ? [...sheets.ink, hand.stroke] : sheets.ink,
      cursor: hand.cursor && { spot: hand.cursor, size: hand.brush },
      showSeeds: view !== "cutout" || hand.cursor || panels[0].surface.matches(":hover"),
      colorOf: (label) => palette[state.pens.find((pen) => pen.label === label)?.slot - 1],
    };
    panels.forEach(({ node, canvas, caption }, index) => {
      node.hidden = index > 0 && view !== "compare";
      if (node.hidden) return;
      Object.assign(node.style, { maxWidth: `${width}px`, flex: `${width} 1 ${0.4 * width}px` });
      if (canvas.width !== width * density || canvas.height !== height * density)
        Object.assign(canvas, { width: width * density, height: height * density });
      canvas.style.width = `${width}px`;
      canvas.style.cursor =
        { pan: "grab", box: "crosshair", point: "crosshair" }[hand.tool] ?? brushCursor(hand.brush);
      caption.textContent = model.get("_captions")[index] ?? "";
      if (sheets.whole) paint(canvas, index, scene);
    });
  }
  link.addEventListener("change", redraw, { signal });
  model.on("change:_captions", redraw);
  el.append(root);
  link.start();
  draw();
}

export default () => {
  let link, heard;
  return {
    initialize({ model, signal }) {
      link = new Link(model, signal);
      heard = hearPython(model);
    },
    async render(view) {
      await heard;
      link.sheets ??= new Sheets(link, () => link.dispatchEvent(new Event("change")));
      return renderEasel(link, view);
    },
  };
};
