// Below the field that has the focus: its place on the page, enlarged, and other values, each an arrow key away.
import { all, element, one } from "./common.js";

const MOST = 6;
const NONE = { value: "", title: "The document has none" };
const box = one("#suggestions");
const [canvas, list] = [one("canvas", box), one("ul", box)];
let offered = [];
let marked = -1;

export function showBelow(input) {
  box.hidden = !input;
  (input?.closest(".field") ?? document.body).append(box);
}

// Each has a `value`, and may have a `detail` that says where it is from. The first of equal ones stays.
export function offer(input, suggestions, chosen) {
  const others = suggestions.filter(({ value }, n) => value !== input.value && suggestions.findIndex((other) => other.value === value) === n);
  offered = [...others.slice(0, MOST), NONE];
  list.replaceChildren(
    ...offered.map((suggestion, n) => {
      const item = element("li", suggestion.title ?? suggestion.value, { role: "option", id: `suggestion-${n}` });
      item.append(element("span", suggestion.detail ?? "", { class: "faint" }));
      return Object.assign(item, { onclick: () => chosen(mark(input, n)) });
    }),
  );
  mark(input, -1);
}

function mark(input, position) {
  marked = position;
  all("li", list).forEach((item, n) => (item.ariaSelected = n === marked));
  input.setAttribute("aria-activedescendant", list.children[marked]?.id ?? "");
  return offered[marked];
}

// Gives the suggestion that is then marked. Above the first there is none.
export const step = (input, by) => mark(input, Math.max(-1, Math.min(marked + by, offered.length - 1)));

// Draws what lies in and around a box of a page's picture. With no picture, nothing is shown.
export function enlarge(picture, [left, top, right, bottom] = []) {
  canvas.hidden = !picture?.naturalWidth;
  if (canvas.hidden) return;
  const { naturalWidth: across, naturalHeight: down } = picture;
  const [width, height] = [(right - left) * across, (bottom - top) * down];
  const scale = Math.min(canvas.width / (1.2 * width), canvas.height / (2.2 * height));
  // A label usually stands to the left, so most of the room goes there.
  const [x, y] = [0.85 * (canvas.width - scale * width), (canvas.height - scale * height) / 2];
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, x - scale * left * across, y - scale * top * down, scale * across, scale * down);
  pen.fillStyle = "rgb(240 170 30 / 0.2)";
  pen.fillRect(x - 4, y - 4, scale * width + 8, scale * height + 8);
}
