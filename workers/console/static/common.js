// What every page's script needs. Names and text from documents only ever go into textContent.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pause = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const OFFLINE = "The console does not answer.";
// A key or a click that comes sooner after something appears was meant for what was there before.
export const LOOK_MILLISECONDS = 600;
// By what the console `asks`: each answer, and what it changes in the request.
const ANSWERS = {
  class: { "Make the class": { ask_first: false } },
  open: { "Keep it closed": { open: false }, "Open it": { open: true } },
};

export function signIn() {
  location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
  return new Promise(() => {}); // nothing goes on, since the page is about to be left
}

// An error is `passing` where trying again may help, and then it is unknown whether the request took effect.
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 401) return signIn();
  const { detail, ...more } = (await response?.json().catch(() => null)) ?? {};
  const passing = !detail || response.headers.has("Retry-After");
  throw Object.assign(new Error(detail ?? OFFLINE), more, { status: response?.status, passing });
}

export async function api(path, body = {}, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  // With keepalive, a decision arrives even if the tab is closed right after it.
  const response = await request(path, { method, headers, body: JSON.stringify(body), keepalive: true });
  return response.json().catch(() => Promise.reject(Object.assign(new Error(OFFLINE), { passing: true })));
}

// Tries until there is an answer, which is safe because the console takes a repeated act for the same one.
// Where the console has a question first, the person is asked; if they say no, the result is false.
export async function send(path, body, method) {
  for (;;) {
    try {
      return await api(path, body, method);
    } catch (error) {
      if (error.status === 428) {
        const answers = ANSWERS[error.asks];
        const answer = await ask(error.message, Object.keys(answers));
        return Boolean(answer) && send(path, { ...body, ...answers[answer] }, method);
      }
      if (!error.passing) throw error;
      toast(`${error.message} Your decision is kept, and is sent again until it arrives.`);
      await pause(1.5);
    }
  }
}

// Gives one of the answers, or "". Cancel has the focus, so that a second Enter does not answer yes.
function ask(question, answers) {
  const dialog = one("#question");
  const cancel = one("button", dialog);
  one("p", dialog).textContent = question;
  cancel.parentNode.replaceChildren(cancel, ...answers.map((value, n) => element("button", value, { value, class: n ? "" : "primary" })));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => (dialog.onclose = () => answer(dialog.returnValue)));
}

export const confirmed = async (question, yes) => Boolean(await ask(question, [yes]));

// What a tab remembers through a reload. Each person has their own, and signing out clears it.
const ownKey = (name) => `${document.body.dataset.person} ${name}`;
export const recall = (name) => JSON.parse(sessionStorage.getItem(ownKey(name)));
export const remember = (name, value) => sessionStorage.setItem(ownKey(name), JSON.stringify(value ?? null));

export async function fetchHtml(path) {
  const template = document.createElement("template");
  template.innerHTML = await (await request(path)).text();
  return template.content;
}

// Whether the picture has loaded, and most of it can be seen.
export function isOnScreen(picture) {
  const { top, bottom, height } = picture.getBoundingClientRect();
  return !document.hidden && picture.naturalWidth > 0 && Math.min(bottom, innerHeight) - Math.max(top, 0) >= height / 2;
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
  dispatchEvent(new CustomEvent("refreshed", { detail: fresh }));
}

let toastTimer;

function toastButton(text, key, onclick) {
  const button = Object.assign(element("button", text), { onclick });
  button.append(element("kbd", key));
  return button;
}

export function toast(text, undo) {
  const box = one("#toast");
  clearTimeout(toastTimer);
  box.replaceChildren(...(text ? [element("span", text)] : []), ...(undo ? [toastButton("Undo", "U", undo)] : []));
  toastTimer = setTimeout(() => box.replaceChildren(), 6000);
}

// A failure stays until it is dismissed, so that quick work cannot push it out of sight.
// `about` names what failed, so that a later success of the same can take the failure away.
export function complain({ message }, about = "") {
  const box = one("#failure");
  toast("");
  box.dataset.about = about;
  box.replaceChildren(element("span", message), toastButton("OK", "Esc", () => box.replaceChildren()));
}

export const hasComplainedOf = (about) => one("#failure").dataset.about === about && one("#failure").hasChildNodes();
export const withdrawComplaint = (about) => hasComplainedOf(about) && one("#failure").replaceChildren();

// No key counts while a person types. An action that gives false leaves the key to the browser.
export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.target.closest("dialog, select, input:not([type=checkbox])");
    const pressing = event.key === "Enter" && event.target.closest("a, button, summary");
    if (!action || event.defaultPrevented || typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (action(event.repeat) !== false) event.preventDefault();
  });
}

// A key that is held down counts once.
export const once = (action) => (repeated) => void (repeated || action());
