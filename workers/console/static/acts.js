// Sends one decision at a time, and keeps what can be undone. Both outlast a reload and a new sign-in.
import { complain, counted, recall, remember, send, toast, withdrawComplaint } from "./common.js";
import { draftOf, forgetSaved } from "./form.js";

const MOST_UNDOABLE = 200;
const randomName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// The name is stored only while no page is open, so that a duplicated tab gets one of its own.
export const session = recall("session") ?? randomName();
remember("session", null);
addEventListener("pagehide", () => remember("session", session));

let busy = false;
export const isBusy = () => busy;

function whereTo({ label: chosen, route, reject, cuts = [], joins = [], fields = {} }, documents) {
  if (!documents.length) return "now in a queue that is closed to you";
  const [{ outcome, label, reason }] = documents;
  const names = Object.keys(fields).map((name) => name.replaceAll("_", " "));
  const routed = route ? `sent along ${route}` : `routed as ${label}`;
  return [
    names.length && `${names.join(", ")} saved`,
    cuts.length + joins.length && (documents.length > 1 ? `cut into ${documents.length} documents` : "joined"),
    (chosen || route || reject !== undefined) && { routed, rejected: "rejected", review: `not routed. ${reason}` }[outcome],
  ].filter(Boolean).join("; ") || "its cuts are confirmed";
}

function summaryOf(results) {
  const outcomes = results.flatMap(({ decided }) => decided?.documents ?? []).map(({ outcome }) => outcome);
  const unrouted = outcomes.filter((outcome) => outcome === "review").length;
  const routed = results.filter(({ decided }) => decided).length - unrouted;
  return `${routed} routed` + (unrouted ? `; ${unrouted} stay in review, for want of a route or of a second person` : "");
}

function keepUndoable(name, steps) {
  if (steps.length) remember("undoable", [...(recall("undoable") ?? []), { name, steps }].slice(-MOST_UNDOABLE));
}

async function acceptMany(body, undo) {
  const unsaved = body.filter(({ id }) => Object.keys(draftOf(id).fields).length);
  const results = await send("/api/labels", body.filter((act) => !unsaved.includes(act)));
  results.push(...unsaved.map(({ id }) => ({ id, error: "A value that you typed is not saved yet. Review that document by itself." })));
  const failed = results.filter(({ error }) => error);
  const steps = results.filter(({ decided }) => decided).map(({ id, decided }) => ({ id, seen: decided.decision }));
  keepUndoable(counted(steps.length, "document"), steps);
  if (failed.length) complain(new Error(`${failed.length} of ${results.length} were not accepted. ${failed[0].error}`), "many");
  else withdrawComplaint("many");
  if (steps.length) toast(summaryOf(results), undo);
  return { documents: [], accepted: steps.map(({ id }) => id) };
}

async function decide({ id, name, body }, undo) {
  const decided = await send(`/api/documents/${id}/decide`, { ...body, open: "ask", desk: session });
  if (!decided) return null;
  forgetSaved(id, body.fields);
  withdrawComplaint(id);
  // A cut takes the old id away, and any id of the upload will do for its undo.
  keepUndoable(name, [{ id: decided.documents[0]?.id ?? id, seen: decided.decision }]);
  toast(`${name}: ${whereTo(body, decided.documents)}`, undo);
  return decided;
}

async function takeBack() {
  const undoable = recall("undoable") ?? [];
  if (!undoable.length) return toast("There is nothing to undo."), null;
  const { name, steps } = undoable.pop();
  const restored = [];
  const failures = [];
  for (const { id, seen } of steps.toReversed()) {
    await send(`/api/documents/${id}/undo`, { seen, desk: session }).then(
      ({ documents }) => restored.unshift(...documents),
      (error) => failures.push(error.message),
    );
  }
  // After a failure, another U must not reach an earlier decision, which was right.
  remember("undoable", failures.length ? [] : undoable);
  const which = steps.length > 1 ? `${failures.length} of ${name}` : name;
  if (failures.length) complain(new Error(`${which} could not be undone. ${failures[0]} Earlier decisions are undone on their own pages.`));
  else toast(`${name}: undone`);
  return { documents: restored };
}

// Gives an object with the `documents` that the act has changed, or null if it was not carried out.
// `act` has `kind`, the request's `body`, and for one document its `id` and its `name`.
// `explain` is given an error first, and says whether it has shown it.
export async function perform(act, undo, explain = () => false) {
  if (busy) return null;
  busy = document.body.toggleAttribute("data-busy", true);
  remember("unanswered", act);
  try {
    return await (act.kind === "undo" ? takeBack() : act.kind === "bulk" ? acceptMany(act.body, undo) : decide(act, undo));
  } catch (error) {
    if (await explain(error)) withdrawComplaint(act.id);
    else complain(new Error(act.name ? `${act.name} was not changed. ${error.message}` : error.message), act.id);
    return null;
  } finally {
    remember("unanswered", null);
    busy = document.body.toggleAttribute("data-busy", false);
  }
}

// The act that was under way when the page was left, or when the sign-in ended.
export async function resume(undo) {
  return (recall("unanswered") && (await perform(recall("unanswered"), undo)))?.documents ?? [];
}
