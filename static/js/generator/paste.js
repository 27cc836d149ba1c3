// Keeps a pasted passage until it has been stored, through a reload or an expired log-in.
import { recall, remember } from "./storage.js";

// Far past the passage's limit, and short of the size at which the server reads nothing.
const MAX_SENT = 200_000;

const form = document.getElementById("paste");
const { text, title } = form.elements;
const name = `paste-${form.dataset.teacher}`;

if (!text.value) {
  const kept = recall(name, {});
  text.value = kept.text ?? "";
  title.value ||= kept.title ?? "";
}

function keep(isSent) {
  remember(name, text.value ? { text: text.value, title: title.value, isSent } : null);
}

form.addEventListener("input", () => {
  text.setCustomValidity("");
  keep(false);
});

form.addEventListener("submit", (event) => {
  const isHuge = text.value.length > MAX_SENT;
  text.setCustomValidity(isHuge ? "The passage is far too long. Split it into shorter passages." : "");
  if (!text.reportValidity()) return event.preventDefault();
  keep(true);
});
keep(false);
