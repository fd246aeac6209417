// A document's own page: its fields.
import { complain, one, remember, send } from "./common.js";
import { onFieldEntered } from "./fields.js";

const path = `/api${location.pathname}`;

onFieldEntered(async (body) => {
  try {
    const { documents } = await send(`${path}/fields`, { seen: one("[data-seen]").dataset.seen, ...body });
    remember("message", `${body.name} is saved.`);
    location.assign(documents.length ? location.href : "/documents");
  } catch (error) {
    complain(error);
  }
});
