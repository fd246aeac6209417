// Zooms the pages of a document without losing the place, and lets them be dragged.
import { all, onKeys, once } from "./common.js";

const LEVELS = ["page", "width", "close"];
const ARROW_PIXELS = 120;
export const viewer = () => all(".pages").find((pages) => pages.checkVisibility());
const levelOf = (pages) => LEVELS.indexOf(pages.dataset.zoom ?? "page");

function centreOf(node) {
  const { left, top } = node.getBoundingClientRect();
  return [left + node.clientWidth / 2, top + node.clientHeight / 2];
}

// Brings a point of a page, given in shares of it, to the middle.
export function bringToMiddle(sheet, across, down) {
  const pages = sheet.closest(".pages");
  const [x, y] = centreOf(pages);
  const { left, top, width, height } = sheet.getBoundingClientRect();
  const whole = levelOf(pages) === 0 && height <= pages.clientHeight;
  pages.scrollBy(left + across * width - x, top + (whole ? 0.5 : down) * height - y);
}

export function zoom(level, point) {
  const pages = viewer();
  const sheets = pages ? all(".sheet", pages) : [];
  if (!sheets.length || !LEVELS[level]) return;
  const [x, y] = point ?? centreOf(pages);
  const sheet = sheets.find((sheet) => sheet.getBoundingClientRect().bottom >= y) ?? sheets.at(-1);
  const { left, top, width, height } = sheet.getBoundingClientRect();
  pages.dataset.zoom = LEVELS[level];
  bringToMiddle(sheet, (x - left) / width, (y - top) / height);
  if (level === LEVELS.length - 1) {
    for (const picture of all("img", pages)) picture.src = picture.getAttribute("src").replace("size=large", "size=zoom");
  }
}

export const toggleZoom = (point) => viewer() && zoom(levelOf(viewer()) ? 0 : LEVELS.length - 1, point);
const step = (by) => once(() => viewer() && zoom(levelOf(viewer()) + by));

// False where the page is not zoomed in, so that the key keeps its other meaning.
export function pan(direction) {
  const pages = viewer();
  if (!pages || levelOf(pages) === 0) return false;
  pages.scrollBy(direction * ARROW_PIXELS, 0);
  return true;
}

function fit(picture) {
  if (picture.naturalWidth) picture.parentNode.style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight);
}

document.addEventListener("load", ({ target }) => target.matches?.(".sheet img") && fit(target), true);
all(".sheet img").forEach(fit);

let dragged = 0;
addEventListener("pointerdown", () => (dragged = 0));
addEventListener("dragstart", (event) => event.target.matches?.(".sheet img") && event.preventDefault());
addEventListener("pointermove", ({ target, buttons, pointerType, movementX, movementY }) => {
  if (buttons !== 1 || pointerType !== "mouse" || !target.closest(".sheet")) return;
  dragged += Math.abs(movementX) + Math.abs(movementY);
  target.closest(".pages").scrollBy(-movementX, -movementY);
});
addEventListener("click", ({ target, clientX, clientY, detail }) => {
  if (target.closest("[data-do=zoom]")) toggleZoom();
  else if (target.matches(".sheet img") && dragged < 5 && detail === 1) toggleZoom([clientX, clientY]);
});
onKeys({ z: once(toggleZoom), "+": step(1), "=": step(1), "-": step(-1), ArrowLeft: () => pan(-1) });
