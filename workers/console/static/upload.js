// Sends files a few at a time, then follows each to its destination.
import { api, element, OFFLINE, one, pause, recall, remember } from "./common.js";

const AT_ONCE = 3;
const SENT = 0.4; // the share of the bar that sending takes
const STEPS = {
  inbox: [0.45, "In the inbox"],
  prepare: [0.55, "Opening"],
  classify: [0.7, "Classifying"],
  text: [0.8, "Reading the text"],
  deliver: [0.92, "Delivering"],
};
const OUTCOMES = { routed: "Routed", review: "In review", rejected: "Rejected" };
const MOST_REMEMBERED = 500;
const unsent = [];
// Each file's `name`, with its `ticket` or its `failure`. It is shown again when the person comes back.
const listed = recall("uploads") ?? [];
const keepList = () => remember("uploads", listed.slice(-MOST_REMEMBERED));
const followed = new Map();
const tally = { files: 0, done: 0, failed: 0 };
let senders = 0;

function advance(row, share, text) {
  const bar = one("progress", row);
  bar.value = Math.max(bar.value, share);
  one(".step", row).textContent = text;
}

function count(which) {
  tally[which] += 1;
  one("#tally").textContent = `${tally.done} of ${tally.files} done` + (tally.failed ? `, ${tally.failed} not sent` : "");
}

function finish(row, which, ...content) {
  one(".way", row).replaceChildren(...content);
  count(which);
}

function result({ id, key, outcome, label, reason, destinations }, uploadKey) {
  const link = one("#result").content.firstElementChild.cloneNode(true);
  const [pill, bold, name, rest] = link.children;
  name.textContent = key !== uploadKey ? key.split("/").at(-1) : "";
  link.href = `/documents/${id}`;
  pill.classList.add(outcome);
  pill.textContent = OUTCOMES[outcome];
  bold.textContent = outcome === "routed" ? label : "";
  const folders = destinations.map((address) => address.replace(one("#sent").dataset.folder, "").replace(/[^/]*$/, ""));
  rest.textContent = outcome === "routed" ? folders.join(", ") : reason;
  return link;
}

function send(file, queue, row) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", `/api/uploads?name=${encodeURIComponent(file.name.toWellFormed())}&queue=${encodeURIComponent(queue)}`);
    sending.setRequestHeader("Content-Type", "application/octet-stream");
    sending.responseType = "json";
    sending.upload.onprogress = ({ loaded, total }) => advance(row, (SENT * loaded) / (total || 1), "Sending");
    sending.onload = () => {
      if (sending.status === 201) resolve(sending.response);
      else reject(sending.status === 401 ? "Your session has ended. Reload the page to sign in." : (sending.response?.detail ?? OFFLINE));
    };
    sending.onerror = () => reject(OFFLINE);
    sending.send(file);
  });
}

async function sendAll() {
  for (senders += 1; unsent.length; ) {
    const [file, queue, row, entry] = unsent.shift();
    const answer = await send(file, queue, row).then(({ ticket }) => ({ ticket }), (failure) => ({ failure }));
    showSent(Object.assign(entry, answer), row);
    keepList();
  }
  senders -= 1;
}

function showSent({ ticket, failure }, row) {
  const why = failure ? `Not sent. ${failure}` : "This page was left before it was sent in full. Look for it under Find, or send it again.";
  if (!ticket) return finish(row, "failed", element("span", why, { class: "problem" }));
  followed.set(ticket, row);
  advance(row, ...STEPS.inbox);
}

function addRow(name) {
  const row = one("#upload").content.firstElementChild.cloneNode(true);
  one(".name", row).textContent = name;
  one("#uploads").append(row);
  one("#sent").hidden = false;
  count("files");
  return row;
}

function add(file) {
  listed.push({ name: file.name });
  unsent.push([file, one("#queue")?.value ?? "", addRow(file.name), listed.at(-1)]);
  if (senders < AT_ONCE) sendAll();
}

async function addEntry(entry) {
  if (entry.isFile) return entry.file(add);
  const reader = entry.createReader();
  for (let some; (some = await new Promise((got) => reader.readEntries(got))).length; ) {
    some.filter(({ name }) => !name.startsWith(".")).forEach(addEntry);
  }
}

async function follow() {
  const tickets = [...followed.keys()].slice(0, 200);
  const known = new Map((await api("/api/uploads/progress", { tickets })).map((found) => [found.ticket, found]));
  for (const ticket of tickets) {
    const row = followed.get(ticket);
    const { key, stage = "done", documents = [], held_up_by: why, note } = known.get(ticket) ?? {};
    followed.delete(ticket);
    if (stage !== "done") {
      followed.set(ticket, row); // to the back, so that every file has its turn
      advance(row, STEPS[stage][0], why ? `Held up: ${why}` : STEPS[stage][1]);
    } else if (documents.length || note) {
      finish(row, "done", ...documents.map((found) => result(found, key)), ...(note ? [element("span", note, { class: "faint" })] : []));
    } else finish(row, "done", element("a", "Received. Look for it under Find.", { href: "/documents" }));
  }
}

one("#files").onchange = ({ target }) => {
  [...target.files].forEach(add);
  target.value = "";
};
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    one("#drop").classList.toggle("over", kind === "dragover");
  });
}
addEventListener("drop", ({ dataTransfer }) => {
  for (const item of dataTransfer.items) {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) addEntry(entry);
    else if (item.kind === "file") add(item.getAsFile());
  }
});
addEventListener("beforeunload", (event) => senders && event.preventDefault());
addEventListener("pagehide", () => senders && keepList());

one("#clear").onclick = () => {
  listed.length = 0;
  keepList();
  location.reload();
};
for (const entry of listed) showSent(entry, addRow(entry.name));
for (;;) {
  await pause(0.6);
  if (followed.size) await follow().catch(() => {});
}
