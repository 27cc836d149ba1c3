// The test page: saves each choice, shows the server's clock, and submits once nothing is waiting.
import "./leftovers.js";
import { fillLinkedBlanks } from "./linked.js";
import * as outbox from "./outbox.js";

const RETRY_MS = 3000;
const CLOCK_CHECK_MS = 20_000; // within the server's grace, so that "close now" loses nothing
const LAST_MINUTE_MS = 60_000;

const form = document.querySelector("#test");
const token = form.elements.token.value;
const selects = [...form.querySelectorAll("select")];
const element = (id) => document.getElementById(id);

let clockOffset = Number(form.dataset.now) - Date.now();
let deadline = Number(form.dataset.deadline) || Infinity;
let clockCheckedAt = performance.now();
let connected = true;
let durable = true;
let sending = false;
let retry;
let pressed = null; // the submit button, while answers are still on their way
let leaving = false;
let timeWasUp = false;

const now = () => Date.now() + clockOffset;
const timeIsUp = () => now() >= deadline;

// Screen readers announce every write to a live region, even of the same words.
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function show({ number, position, revision, right }) {
  const select = element(`q${number}`);
  if (position === null || revision < Number(select.dataset.revision)) return;
  select.value = position;
  select.dataset.revision = revision;
  select.querySelector('[value=""]')?.remove();
  fillLinkedBlanks(select);
  const feedback = element(`feedback${number}`);
  if (!feedback) return;
  feedback.className = `feedback ${right ? "success" : "error"}`;
  feedback.textContent = right === undefined ? "" : right ? "✓ Right" : "✗ Try again";
  if (right !== undefined) write("announcer", `${select.selectedOptions[0].text}: ${right ? "right" : "try again"}`);
}

function warning(unsent) {
  if (connected) return "";
  const kept = durable ? "Your answers are kept on this device." : "Keep this page open.";
  if (timeIsUp()) return `Time is up. ${kept} They will be sent when you are back online.`;
  if (pressed) return `No connection. ${kept} Leave this page open, and it will submit when you are back online.`;
  return unsent ? `No connection. ${kept} You can carry on.` : "";
}

function showState() {
  const unsent = new Set(outbox.waiting(token).map((choice) => choice.number));
  const answered = selects.filter((select) => select.value).length;
  for (const select of selects) select.classList.toggle("unsaved", unsent.has(Number(select.dataset.number)));
  if (answered === selects.length) element("unfinished")?.remove();
  write("answered", String(answered));
  if (unsent.size) write("save-state", connected ? "Saving…" : `${unsent.size} not sent yet`);
  else write("save-state", answered ? "Saved" : "");
  element("save-state").className = `badge ${unsent.size ? "warning" : "success"}`;
  write("alert", warning(unsent.size));
}

function tick() {
  if (timeIsUp() !== timeWasUp) {
    timeWasUp = timeIsUp();
    for (const select of selects) select.disabled = timeWasUp;
    if (timeWasUp) sync();
  } else if (connected && performance.now() - clockCheckedAt > CLOCK_CHECK_MS) {
    sync();
  }
  const left = Math.max(0, deadline - now());
  element("clock").classList.toggle("ending", left <= LAST_MINUTE_MS);
  if (left <= LAST_MINUTE_MS && left > LAST_MINUTE_MS - 2000) write("announcer", "One minute left");
  write("clock", left === Infinity ? "" : `${duration(Math.ceil(left / 1000))} left`);
}

function duration(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return hours ? `${hours} h ${minutes} min` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

async function sync() {
  if (sending || leaving) return;
  sending = true;
  clearTimeout(retry);
  const reply = await outbox.send(token, { feedback: "practice" in form.dataset });
  sending = false;
  connected = reply !== null;
  if (reply?.now) {
    clockOffset = reply.now - Date.now();
    clockCheckedAt = performance.now();
    deadline = reply.deadline ?? Infinity;
    reply.answers.forEach(show);
  }
  showState();
  if (!reply) retry = setTimeout(sync, RETRY_MS);
  // The teacher may have added time, so only a reply with the clock in it ends the test.
  else if (outbox.waiting(token).length || (timeIsUp() && !reply.now && reply.state !== "gone")) sync();
  else if (pressed || reply.ended || reply.state === "gone" || timeIsUp()) leave();
}

function leave() {
  leaving = true;
  form.elements.revision.disabled = true; // Everything is saved: the server ignores the menus.
  if (pressed?.name) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: pressed.name }));
  form.submit();
}

form.addEventListener("change", ({ target: select }) => {
  if (!select.value) return;
  const choice = {
    number: Number(select.dataset.number),
    position: Number(select.value),
    revision: Math.max(Math.round(now()), Number(select.dataset.revision) + 1),
  };
  durable = outbox.put(token, choice);
  pressed = null; // Someone who changes an answer has not finished.
  leaving = false;
  show(choice);
  showState();
  sync();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  pressed = event.submitter ?? form.querySelector(".primary");
  leaving = false;
  sync();
});

addEventListener("online", sync);
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("visibilitychange", () => document.hidden || sync());

element("save").hidden = true;
element("unfinished")?.querySelector("a").focus();
outbox.waiting(token).forEach(show);
showState();
tick();
setInterval(tick, 500);
if (outbox.waiting(token).length) sync();
