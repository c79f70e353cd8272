"use strict";

const form = document.getElementById("filters");
const calls = [...document.querySelectorAll(".subsystem details")].map((element) => ({
  element,
  text: element.textContent.toLowerCase(),
  subsystem: element.closest(".subsystem").dataset.name,
  abis: element.dataset.abis.split(" "),
  rules: [...element.querySelectorAll(".rule")],
}));

function ruleMatches({ dataset }, { tier, run, effect, weakened }) {
  return (
    (!tier || dataset.tier === tier) &&
    (!run || dataset.run === run) &&
    (!effect || dataset.effects.split(" ").includes(effect)) &&
    (!weakened || "weakened" in dataset)
  );
}

function callMatches(call, wanted) {
  return (
    (!wanted.subsystem || call.subsystem === wanted.subsystem) &&
    (!wanted.abi || call.abis.includes(wanted.abi)) &&
    wanted.search.toLowerCase().split(/\s+/).every((word) => call.text.includes(word)) &&
    call.rules.some((rule) => ruleMatches(rule, wanted))
  );
}

function update() {
  const wanted = Object.fromEntries(new FormData(form));
  for (const call of calls) {
    call.element.hidden = !callMatches(call, wanted);
    for (const rule of call.rules) rule.classList.toggle("aside", !ruleMatches(rule, wanted));
  }
  for (const section of document.querySelectorAll(".subsystem"))
    section.hidden = !section.querySelector("details:not([hidden])");
  const shown = calls.filter((call) => !call.element.hidden).length;
  form.querySelector("output").value = `${shown} of ${calls.length}`;
  document.getElementById("nothing").hidden = shown > 0;
}

form.addEventListener("input", () => {
  update();
  // A shorter list must not leave the reader below its end.
  const list = document.getElementById("calls");
  if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(update)); // the fields change after this event
for (const link of document.querySelectorAll("a[data-subsystem]"))
  link.addEventListener("click", () => {
    form.elements.subsystem.value = link.dataset.subsystem;
    update();
  });
// Going back to the page restores the fields after scripts have run.
window.addEventListener("pageshow", update);
