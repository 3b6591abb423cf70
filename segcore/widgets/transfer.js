// The Open and Save menus. A browser opens its file chooser only on a click in the page.

const PIECE_BYTES = 1 << 20;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function render({ model, el, signal }) {
  const view = Math.random(); // only the view that asked for a file downloads it
  const chooser = element("input", { type: "file", hidden: true });

  async function upload(key) {
    const [file] = chooser.files;
    const header = { upload: key, name: file.name, size: file.size };
    // Of a file that is too large, only the size is sent: Python says why it is refused.
    const data = await file.slice(0, file.size > model.get("max_bytes") ? 0 : file.size).arrayBuffer();
    let offset = 0;
    do {
      model.send({ ...header, offset }, undefined, [data.slice(offset, offset + PIECE_BYTES)]);
      offset += PIECE_BYTES;
    } while (offset < data.byteLength);
  }

  function choose(key) {
    chooser.value = ""; // so that the same file can be chosen twice
    chooser.onchange = () => chooser.files.length && upload(key);
    chooser.click();
  }

  model.on("msg:custom", (message, [data]) => {
    if (message.view !== view) return;
    const href = URL.createObjectURL(new Blob([data], { type: "image/png" }));
    element("a", { href, download: message.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

  const item = (title, onclick) => element("button", { onclick }, title);
  const menu = (name, title, ...items) =>
    element("details", {}, element("summary", { title }, name), element("div", {}, ...items));

  function draw() {
    el.replaceChildren(
      chooser,
      menu(
        "Open",
        "Open a photo, seeds or a sample",
        ...model.get("uploads").map(([title, key]) => item(title, () => choose(key))),
        element("small", {}, "Samples"),
        ...model.get("samples").map((sample) => item(sample, () => model.send({ sample }))),
      ),
      menu(
        "Save",
        "Download at full size",
        ...model
          .get("downloads")
          .map(([title, download]) => item(title, () => model.send({ download, view }))),
      ),
    );
  }
  model.on("change:downloads", draw);
  draw();

  const closeMenus = ({ target }) =>
    el.querySelectorAll("details").forEach((menu) => (menu.open &&= target === menu.firstChild));
  window.addEventListener("click", closeMenus, { signal });
}

export default { render };
