// The Replay widget: a player, whose position Python can read and set.

function render({ model, el }) {
  const player = el.appendChild(document.createElement("segcore-player"));
  const film = model.get("_film");
  el.style.cssText = `max-width: ${Math.max(film.width, 360)}px; color: var(--jp-ui-font-color1)`;
  const load = () =>
    player.load({ ...film, width: undefined, alt: model.get("alt"), frame: model.get("frame") });
  load();
  model.on("change:alt", load);
  model.on("change:frame", () => (player.frame = model.get("frame")));
  player.onchange = () => {
    model.set("frame", player.frame);
    model.save_changes();
  };
}

export default { initialize: ({ model }) => void hearPython(model), render };
