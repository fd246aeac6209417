// Erases an upload. What is left is then shown by a page of its own, which a reload shows again.
import { api, complain, one, remember, request } from "./common.js";

const path = `/documents/${one("[data-erases]").dataset.erases}`;

async function erase(delivered) {
  const failure = await api(`/api${path}?delivered=${delivered}`, {}, "DELETE").then(() => null, (error) => error);
  const hasBegun = !failure || (await request(`/api${path}/erased`).then(() => true, () => false));
  if (!hasBegun) return complain(failure);
  remember("failure", failure?.message);
  location.assign(`${path}/erased`);
}

addEventListener("click", ({ target }) => {
  if (target.dataset.delivered) erase(target.dataset.delivered);
  if (!target.matches("#erase")) return;
  const dialog = one("#erasing");
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && erase(Boolean(one(":checked", dialog)));
  dialog.showModal();
});
