// Chooses a class by typing. A new one is always the last choice, so it is never made by accident.
import { all, element, one } from "./common.js";

const dialog = one("#picker");
const input = one("input", dialog);
const list = one("#choices");
const loosely = (text) => text.toLowerCase().replace(/[_-]/g, " ");
let choose;

function mark(position) {
  const choices = [...list.children];
  const marked = choices.at(position % choices.length);
  for (const choice of choices) choice.ariaSelected = choice === marked;
  input.setAttribute("aria-activedescendant", marked?.id ?? "");
  marked?.scrollIntoView({ block: "nearest" });
}

function narrow() {
  const typed = input.value.trim();
  const labels = all("#labels option").map(({ value }) => value);
  const place = (label) => loosely(label).indexOf(loosely(typed));
  const fitting = labels.filter((label) => place(label) >= 0);
  if (typed) fitting.sort((a, b) => place(a) - place(b) || a.length - b.length);
  const choices = fitting.map((label) => [label, label]);
  if (typed && !labels.map(loosely).includes(loosely(typed))) choices.push([`New class: ${typed}`, typed]);
  list.replaceChildren(...choices.map(([text, label], n) => element("li", text, { role: "option", id: `choice-${n}`, "data-label": label })));
  if (typed) mark(0);
}

function take(choice) {
  if (!choice) return;
  dialog.close();
  choose(choice.dataset.label);
}

input.oninput = narrow;
list.onclick = ({ target }) => take(target.closest("li"));
dialog.onclick = ({ target }) => target === dialog && dialog.close();
input.onkeydown = (event) => {
  const marked = one('[aria-selected="true"]', list);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) mark([...list.children].indexOf(marked) + step);
  else if (event.key === "Enter" && !event.isComposing) take(marked);
  else return;
  event.preventDefault();
};

export function pick(chosen) {
  choose = chosen;
  input.value = "";
  narrow();
  dialog.showModal();
}
