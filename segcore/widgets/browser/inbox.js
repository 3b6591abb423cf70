// anywidget gives a widget's script two seconds to load. If a slow or busy computer misses that,
// it drops all that Python sends to the widget, for good. Then we take the messages ourselves.

// Resolves once the model is up to date. It waits for `initialize`, which so must not wait for it.
async function hearPython(given) {
  const model = await given.widget_manager.get_model(given.get("_id"));
  try {
    await model._handle_comm_msg({ content: { data: {} } });
  } catch {
    const ipywidgets = Object.getPrototypeOf(model.constructor).prototype;
    await new Promise((resolve) => {
      if (!model.comm) return resolve(); // it was read from a saved notebook
      model.comm.on_msg(async (message) => {
        await ipywidgets._handle_comm_msg.call(model, message);
        if (message.content.data.state?._id) resolve(); // only the whole state has that
      });
      model.comm.send({ method: "request_state" }, {});
    });
  }
}
