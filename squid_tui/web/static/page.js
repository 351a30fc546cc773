// Comfort and timing. Every page works without this.
"use strict";

document.documentElement.classList.add("scripted");

// A tab keeps one page's draft and clock, so that both survive a reload.
function recall(page) {
  try {
    const kept = JSON.parse(sessionStorage.getItem("draft"));
    if (kept?.page === page) return kept;
  } catch {
    // Storage may be forbidden.
  }
  return { page, typed: null, seconds: 0, first_key_seconds: null, pasted_chars: 0, blurs: 0 };
}

function keep(draft) {
  try {
    sessionStorage.setItem("draft", JSON.stringify(draft));
  } catch {
    // Storage may be forbidden or full.
  }
}

const isTicked = (input) => input.type === "radio" || input.type === "checkbox";
const ownInputs = (form) => [...form.querySelectorAll("input, textarea, select")].filter((each) => /^[^_]/.test(each.name));

function restore(form, typed) {
  const left = [...typed];
  for (const input of ownInputs(form)) {
    const place = left.findIndex(([name, value]) => name === input.name && (!isTicked(input) || value === input.value));
    if (isTicked(input)) input.checked = place >= 0;
    else if (place >= 0) input.value = left[place][1];
    if (place >= 0) left.splice(place, 1);
  }
}

function attend(form) {
  const draft = recall(form.dataset.page);
  if (draft.typed && !("posted" in form.dataset)) restore(form, draft.typed);

  // The clock starts when the page is first in sight. Like the terminal's, it runs on in the background.
  const banked = draft.seconds;
  let startedAt = null;
  requestAnimationFrame(() => (startedAt ??= performance.now()));
  const seconds = () => Math.round(banked * 1000 + (startedAt === null ? 0 : performance.now() - startedAt)) / 1000;

  function save() {
    const given = ownInputs(form).filter((each) => !isTicked(each) || each.checked);
    keep(Object.assign(draft, { seconds: seconds(), typed: given.map((each) => [each.name, each.value]) }));
  }

  const touch = () => (draft.first_key_seconds ??= seconds());
  // Not pointerdown: on a phone, that also begins a scroll.
  for (const kind of ["keydown", "mousedown", "click", "paste", "input"]) addEventListener(kind, touch, true);
  addEventListener("paste", (event) => (draft.pasted_chars += [...event.clipboardData.getData("text")].length), true);
  addEventListener("drop", (event) => (draft.pasted_chars += [...event.dataTransfer.getData("text")].length), true);
  addEventListener("blur", () => (draft.blurs += 1));
  for (const kind of ["input", "change", "pagehide"]) addEventListener(kind, save);
  document.addEventListener("visibilitychange", save);

  form.addEventListener("formdata", ({ formData }) => {
    save();
    if (!("timed" in form.dataset)) return;
    for (const name of ["seconds", "first_key_seconds", "pasted_chars", "blurs"]) formData.set(`_${name}`, draft[name] ?? "");
  });
}

// The server holds each request until the page has changed, or for a while. If it is down, this keeps trying.
async function follow(address) {
  // Loading the page anew would cut off a form that is on its way.
  let isSending = false;
  addEventListener("submit", (event) => (isSending ||= !event.defaultPrevented));
  for (;;) {
    try {
      const reply = await fetch(address, { headers: { Accept: "application/json" } });
      const isRefused = reply.status >= 400 && reply.status < 500;
      if (isRefused || (await reply.json()).changed) return isSending || location.replace(location.pathname + location.search);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

const openForm = document.querySelector("form[data-page]");
if (openForm) attend(openForm);
if (document.body.dataset.wait) follow(document.body.dataset.wait);
// A page that Back brings out of the browser's memory may name an ask that has been answered.
addEventListener("pageshow", (event) => event.persisted && location.reload());
