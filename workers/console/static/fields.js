// A value is typed, chosen from the suggestions, or clicked on the page. Enter confirms it.
import { all, complain, LOOK_MILLISECONDS, one, onKeys, once, request } from "./common.js";
import { draftOf, firstOpen, formOf, give, isGiven, nameOf, reveal, showProblem } from "./form.js";
import { enlarge, offer, showBelow, step } from "./suggestions.js";
import { bringToMiddle, viewer } from "./viewer.js";

const SVG = "http://www.w3.org/2000/svg";
// By page: each word, as a function from a type of field to the `value`, `page` and `box` that a click takes.
const wordsOf = new WeakMap();
let editing = null;
let shownSince = Infinity;
// What the field held before the arrow keys went into the suggestions, and the list's entries for that.
let typed = null;
let entries = [];

const sheets = () => (viewer() ? all(".sheet", viewer()) : []);
const enclosing = (a, b) => a.map((edge, n) => (n < 2 ? Math.min : Math.max)(edge, b[n]));
const printed = (input) => sheets().flatMap((sheet) => wordsOf.get(sheet) ?? []).map((word) => word(input.dataset.type));
const given = (input) => draftOf(formOf(input).dataset.id).fields[nameOf(input)] ?? null;

// A value with its place: where it was read, or else where it is first printed.
function placed(input, value) {
  const { page, box } = input.closest(".field").dataset;
  if (value === input.defaultValue && box) return { value, page: Number(page), box: JSON.parse(box) };
  return printed(input).find((piece) => piece.value === value) ?? { value };
}

// A value counts as seen from when its place is drawn, or is known to be impossible to draw.
function showPlace() {
  const { page, box } = given(editing)?.box ? given(editing) : placed(editing, editing.defaultValue);
  const picture = box && one(`.sheet[data-page="${page}"] img`, viewer());
  enlarge(picture, box);
  if (!picture || picture.naturalWidth || picture.hasAttribute("data-unavailable")) shownSince = Math.min(shownSince, performance.now());
  return picture && [picture.closest(".sheet"), box[0], box[1]];
}

function suggest() {
  const text = typed?.value.toLowerCase();
  const onThePage = text ? printed(editing).filter(({ value }) => value.toLowerCase().includes(text)) : [];
  const first = text ? entries : JSON.parse(editing.dataset.suggestions);
  offer(editing, [...first, ...onThePage.map(({ value }) => ({ value, detail: "on the page" }))], choose);
}

function choose(suggestion) {
  give(editing, suggestion ? placed(editing, suggestion.value) : typed);
  const place = showPlace();
  if (place) bringToMiddle(...place);
}

async function onTyped(input) {
  const { value } = input;
  typed = value === input.defaultValue ? null : placed(input, value);
  give(input, typed);
  entries = [];
  suggest();
  showPlace();
  if (!input.hasAttribute("data-listed") || !value.trim()) return;
  const path = `/api/fields/${encodeURIComponent(nameOf(input))}/entries?${new URLSearchParams({ q: value })}`;
  const found = await request(path).then((response) => response.json(), () => []);
  if (editing !== input || input.value !== value) return;
  entries = found;
  suggest();
}

function take(piece, adding) {
  const before = adding && given(editing);
  const joined = before?.page === piece.page;
  typed = joined ? { ...piece, value: `${before.value} ${piece.value}`, box: enclosing(before.box, piece.box) } : piece;
  give(editing, typed);
  offer(editing, [], choose);
  showPlace();
}

function clickable(word) {
  const [x, y, right, bottom] = word().box;
  const rect = document.createElementNS(SVG, "rect");
  for (const [name, value] of Object.entries({ class: "word", x, y, width: right - x, height: bottom - y })) rect.setAttribute(name, value);
  rect.onclick = ({ shiftKey }) => editing && take(word(shiftKey ? null : editing.dataset.type), shiftKey);
  return rect;
}

async function readPage(sheet) {
  if (wordsOf.has(sheet)) return;
  wordsOf.set(sheet, []);
  const page = Number(sheet.dataset.page);
  try {
    const words = (await (await request(sheet.dataset.words)).json()).map(([text, ownBox, takes]) => (type) => {
      const [value, box] = takes[type] ?? [text, ownBox];
      return { value, page, box };
    });
    wordsOf.set(sheet, words);
    one(".words", sheet).append(...words.map(clickable));
  } catch (error) {
    wordsOf.delete(sheet);
    complain(error);
  }
}

function readVisiblePages() {
  if (!editing || !viewer()) return;
  const { top, bottom } = viewer().getBoundingClientRect();
  const inView = (box) => box.bottom > top + 40 && box.top < bottom - 40;
  sheets().filter((sheet) => inView(sheet.getBoundingClientRect())).forEach(readPage);
}

function setEditing(input) {
  [editing, typed, entries, shownSince] = [input, input && given(input), [], Infinity];
  document.body.toggleAttribute("data-editing", Boolean(input));
  for (const outline of all(".outline")) outline.classList.toggle("current", outline.dataset.name === (input && nameOf(input)));
  showBelow(input);
  if (!input) return;
  suggest();
  const place = showPlace();
  if (place) bringToMiddle(...place);
  input.closest(".field").scrollIntoView({ block: "nearest" });
  readVisiblePages();
}

// A doubtful value is confirmed only once it has been seen, and an empty one only by saying so.
function confirm(input) {
  if (isGiven(input)) return true;
  const inDoubt = input.closest(".field").matches(".unsure, .needed");
  if (inDoubt && !input.value) return showProblem(input, "Type or click the value, or choose “The document has none”."), false;
  if (inDoubt && performance.now() - shownSince < LOOK_MILLISECONDS) return false;
  if (input.value) give(input, placed(input, input.value));
  return true;
}

export function editFirstField() {
  const section = all(".fields").find((section) => section.checkVisibility());
  const input = section && (firstOpen(section) ?? one(".unsure:not(.given) input", section) ?? one("input", section));
  if (!input) return;
  reveal(input);
  input.focus();
}

// Enter goes on to the next value that a route waits for. After the last, `done` is given the form.
export function onValuesEntered(done) {
  addEventListener("keydown", (event) => {
    const { key, target: input, repeat, isComposing } = event;
    if (input !== editing || key !== "Enter" || isComposing) return;
    event.preventDefault();
    if (repeat || !confirm(input)) return;
    const next = firstOpen(formOf(input));
    if (next) next.focus();
    else done(formOf(input));
  });
}

// A person may have begun to type before this script was loaded.
for (const input of all(".field input")) if (input.value !== input.defaultValue) give(input, { value: input.value });
if (document.activeElement.matches(".field input")) setEditing(document.activeElement);

addEventListener("focusin", ({ target }) => target.matches?.(".field input") && (target.select(), setEditing(target)));
addEventListener("focusout", ({ target }) => target === editing && setEditing(null));
addEventListener("input", ({ target }) => target === editing && onTyped(target));
// The input keeps the focus, and so nothing moves under the pointer.
addEventListener("mousedown", (event) => editing && event.target.closest(".sheet, #suggestions, button, summary") && event.preventDefault());
addEventListener("scroll", readVisiblePages, true);
document.addEventListener("load", () => editing && showPlace(), true);
addEventListener("keydown", (event) => {
  if (event.target !== editing) return;
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) {
    event.preventDefault();
    choose(step(editing, by));
  } else if (event.key === "Escape") {
    give(editing, null);
    viewer().focus({ preventScroll: true });
  }
});
onKeys({ f: once(editFirstField) });
