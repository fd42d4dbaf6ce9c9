// The pages are whole without this script. It adds the filters, the search and the dots' labels.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const numbersOf = (element) => element.dataset.is.split(" ").filter(Boolean).map(Number);
const written = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${written(count)} ${noun}${count === 1 ? "" : "s"}`;

// Keeps a form's values in the address, so that it can be copied, and calls `apply` whenever they change.
function bindToAddress(form, remember, apply) {
  const fields = all("[name]", form);
  const query = () => String(new URLSearchParams(fields.filter((field) => field.value).map((f) => [f.name, f.value])));
  const show = () => {
    apply();
    for (const link of all(".pager a, #doubtful")) link.search = query();
  };
  const read = () => {
    const given = new URLSearchParams(location.search);
    for (const field of fields) {
      field.value = given.get(field.name) ?? "";
      if (field.selectedIndex < 0) field.value = "";
    }
    show();
  };
  form.addEventListener("input", () => {
    history[remember](null, "", location.pathname + (query() && `?${query()}`));
    show();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("popstate", read);
  form.hidden = false;
  read();
}

// Hides the sections that have nothing left, and counts again what each "Show all" holds.
function tidySections() {
  for (const section of all(".sections > section")) {
    const left = all(".items > :not([hidden])", section).length;
    section.hidden = left === 0 && !section.querySelector(".pager");
    for (const link of all(`.contents a[href="#${section.id}"]`)) link.hidden = section.hidden;
    for (const more of all(".more", section)) {
      more.hidden = left <= Number(more.dataset.shown);
      more.querySelector("span").textContent = left;
    }
  }
}

function setUpFilters(form) {
  const tallies = JSON.parse(document.getElementById("tallies").textContent);
  const items = all(".sections [data-is]").map((element) => [element, numbersOf(element)]);
  const matching = document.getElementById("matching");
  const unfiltered = matching.textContent;

  bindToAddress(form, "pushState", () => {
    const chosen = all("option:checked[data-is]", form).flatMap(numbersOf);
    const matches = (numbers) => chosen.every((number) => numbers.includes(number));
    const total = (tally) => tally.reduce((sum, [count, ...numbers]) => sum + (matches(numbers) ? count : 0), 0);

    for (const [element, numbers] of items) element.toggleAttribute("hidden", !matches(numbers));
    for (const strip of all(".strip")) strip.hidden = !strip.querySelector("a:not([hidden])");
    tidySections();

    const cards = total(tallies.cards);
    const here = all("#reports article:not([hidden])").length;
    const elsewhere = here < cards ? `, ${written(cards - here)} of them on other pages` : "";
    matching.textContent = chosen.length ? `Matching: ${counted(cards, "trusted reading")}${elsewhere}.` : unfiltered;
    for (const link of all("#doubtful")) {
      link.hidden = total(tallies.unconfirmed) === 0;
      link.textContent = `${counted(total(tallies.unconfirmed), "unconfirmed reading")}.`;
    }
    const reasons = tallies.leftOut.map(([words, tally]) => [total(tally), words]).filter(([count]) => count);
    const listed = reasons.map(([count, words]) => `${written(count)} ${words}`).join(", ");
    document.getElementById("left-out").textContent = listed && `Speeds left out: ${listed}.`;
    for (const link of all("#left-out-count")) {
      link.hidden = !listed;
      link.textContent = `${counted(reasons.reduce((sum, [count]) => sum + count, 0), "speed")} left out.`;
    }
  });
  form.querySelector("button").addEventListener("click", () => {
    form.reset();
    form.dispatchEvent(new Event("input"));
  });
}

function setUpSearch(form) {
  // Spaces, dashes and dots do not count: "rtx3090" and "qwen 3.6" find their pages.
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}|]/gu, "");
  const entries = all(".names li").map((entry) => {
    return [entry, plain(`${entry.querySelector("a").textContent}|${entry.dataset.also ?? ""}`).split("|")];
  });
  const found = () => all(".names li:not([hidden]) a");

  bindToAddress(form, "replaceState", () => {
    const words = form.elements.q.value.split(/\s+/).map(plain).filter(Boolean);
    for (const [entry, names] of entries) {
      entry.hidden = !names.some((name) => words.every((word) => name.includes(word)));
    }
    tidySections();
    for (const section of all(".sections > section:not(.names)")) section.hidden = words.length > 0;
    const scope = document.querySelector(".pager") ? " on this page" : "";
    const result = found().length ? `${counted(found().length, "name")} found` : "No report has such a name";
    form.querySelector("[role=status]").textContent = words.length ? `${result}${scope}.` : "";
  });
  form.addEventListener("submit", () => form.elements.q.value && found()[0]?.click());
}

// A browser shows a dot's title late, and never to the keyboard.
function setUpLabels() {
  const label = Object.assign(document.createElement("div"), { className: "label", hidden: true });
  document.body.append(label);
  const show = ({ target }) => {
    const dot = target.closest(".strip a, .sweeps circle");
    label.hidden = !dot;
    if (!dot) return;
    const title = dot.querySelector("title");
    if (title) dot.setAttribute("aria-label", title.textContent);
    title?.remove();
    label.textContent = dot.getAttribute("aria-label");
    const box = dot.getBoundingClientRect();
    const room = document.documentElement.clientWidth - label.offsetWidth - 8;
    label.style.left = `${scrollX + Math.max(8, Math.min(box.left - label.offsetWidth / 2, room))}px`;
    label.style.top = `${scrollY + box.top - label.offsetHeight - 8}px`;
  };
  document.addEventListener("pointerover", show);
  document.addEventListener("focusin", show);
}

all("#filters").forEach(setUpFilters);
all("#search").forEach(setUpSearch);
setUpLabels();
