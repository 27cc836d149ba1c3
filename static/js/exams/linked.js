// A linked question has one menu. Its later blanks show their share of the chosen option.
export function fillLinkedBlanks(select) {
  if (!select.value) return;
  const parts = select.selectedOptions[0].textContent.split("; ");
  for (const blank of document.querySelectorAll(`[data-question="${select.dataset.number}"]`)) {
    blank.textContent = parts[blank.dataset.part] ?? "";
  }
}

document.querySelectorAll(".blank select").forEach(fillLinkedBlanks);
document.addEventListener("change", ({ target }) => target.matches(".blank select") && fillLinkedBlanks(target));
