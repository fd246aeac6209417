// What every page's script needs. Names and text from documents only ever go into textContent.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pause = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));
export const OFFLINE = "The console does not answer. Check the connection, and try again.";

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(OFFLINE)));
  if (response.status === 401) location.assign(`/sign-in?next=${encodeURIComponent(location.pathname)}`);
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(detail), { status: response.status });
}

export async function api(path, body = {}, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  // With keepalive, a decision arrives even if the tab is closed right after it.
  return (await request(path, { method, headers, body: JSON.stringify(body), keepalive: true })).json();
}

export async function fetchHtml(path) {
  const template = document.createElement("template");
  template.innerHTML = await (await request(path)).text();
  return template.content;
}

export function element(tag, text, attributes = {}) {
  const made = document.createElement(tag);
  made.textContent = text;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Replaces each part of the page that is marked data-live with what the server has now.
export async function refresh() {
  const fresh = await fetchHtml(location.href);
  for (const part of all("[data-live]")) {
    const next = fresh.getElementById(part.id);
    const inUse = part.contains(document.activeElement) && document.activeElement.matches("select, input");
    if (!next || inUse || next.isEqualNode(part)) continue;
    const { scrollTop } = part;
    const focused = all("a, button", part).indexOf(document.activeElement);
    part.replaceWith(next);
    next.scrollTop = scrollTop;
    all("a, button", next)[focused]?.focus({ preventScroll: true });
  }
}

let toastTimer;

export function toast(text, { failed = false, undo } = {}) {
  const box = one("#toast");
  // A failure stays until it is dismissed, so that quick work cannot push it out of sight.
  if (one(".dismiss", box) && !failed) return;
  clearTimeout(toastTimer);
  box.className = failed ? "failed" : "";
  box.replaceChildren(element("span", text));
  if (failed || undo) {
    const button = box.appendChild(failed ? element("button", "OK", { class: "dismiss" }) : element("button", "Undo"));
    button.append(element("kbd", failed ? "Esc" : "U"));
    button.onclick = failed ? () => box.replaceChildren() : undo;
  }
  if (!failed) toastTimer = setTimeout(() => box.replaceChildren(), 6000);
}

export const complain = (error) => toast(error.message, { failed: true });

// A key that is held down counts once, and none counts while a person types.
export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.target.closest("dialog, select, input:not([type=checkbox])");
    const pressing = event.key === "Enter" && event.target.closest("a, button");
    if (!action || typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
}
