// What a person has typed or chosen for a document and not saved yet. It outlasts a reload and a visit to another page.
// A `form` is an element with the document's `data-id`: a card, or the form on the document's own page.
import { all, one, recall, remember } from "./common.js";

const MOST_DRAFTS = 20;
export const formOf = (input) => input.closest("[data-id]");
export const nameOf = (input) => input.closest(".field").dataset.field;
export const inputOf = (form, name) => all(".field input", form).find((input) => nameOf(input) === name);

// `fields` has each value that was changed or confirmed, and `choice` the rest of an act that was not accepted yet.
export const draftOf = (id) => ({ fields: {}, choice: null, ...recall("drafts")?.find((draft) => draft.id === id) });

export function keepDraft(id, changes) {
  const others = (recall("drafts") ?? []).filter((draft) => draft.id !== id);
  const draft = { ...draftOf(id), ...changes, id };
  const isEmpty = !draft.choice && !Object.keys(draft.fields).length;
  remember("drafts", [...others, ...(isEmpty ? [] : [draft])].slice(-MOST_DRAFTS));
}

// What was typed while the request was under way stays.
export function forgetSaved(id, saved = {}) {
  const later = Object.entries(draftOf(id).fields).filter(([name, { value }]) => value !== saved[name]?.value);
  keepDraft(id, { fields: Object.fromEntries(later), choice: null });
}

export const isGiven = (input) => nameOf(input) in draftOf(formOf(input).dataset.id).fields;
export const hasValues = (form) => Object.keys(draftOf(form.dataset.id).fields).length > 0;
// The first value that a route waits for, and that the person has neither given nor confirmed.
export const firstOpen = (form) => all(".field.needed input", form).find((input) => !isGiven(input));

// `given` has `value`, and its `page` and `box` if they are known. Null takes the field back to how it was.
export function give(input, given) {
  const { id } = formOf(input).dataset;
  const { [nameOf(input)]: _, ...others } = draftOf(id).fields;
  keepDraft(id, { fields: given ? { ...others, [nameOf(input)]: given } : others });
  showValue(input, given);
  showProblem(input, "");
}

function showValue(input, given) {
  const value = given ? given.value : input.defaultValue;
  if (input.value !== value) input.value = value;
  input.closest(".field").classList.toggle("given", Boolean(given));
  if (given) reveal(input);
}

export function reveal(input) {
  const folded = input.closest("details");
  if (folded) folded.open = true;
}

export function showProblem(input, text) {
  one(".problem", input.closest(".field")).textContent = text;
  input.ariaInvalid = text ? "true" : null;
}

export function showDraft(form) {
  const { fields } = draftOf(form.dataset.id);
  for (const input of all(".field input", form)) showValue(input, fields[nameOf(input)]);
}

// For an error that names the `fields` for which an act was refused. False if it names none that is shown.
export function showRefusal(form, { fields = [], message }) {
  const inputs = fields.map((name) => inputOf(form, name)).filter(Boolean);
  if (!inputs.length) return false;
  for (const input of inputs) {
    reveal(input);
    input.closest(".field").classList.add("needed");
  }
  showProblem(inputs[0], message);
  inputs[0].focus();
  return true;
}
