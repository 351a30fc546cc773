"use strict";

// Ctrl+X opens the page for withdrawing, unless it is meant to cut the selected text.
addEventListener("keydown", (event) => {
  const link = document.getElementById("withdraw");
  const isCutting = event.target.selectionStart !== event.target.selectionEnd;
  const isX = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "x" : event.code === "KeyX";
  if (link && event.ctrlKey && !event.altKey && isX && !isCutting) link.click();
});

// The newest window is the live one. This tells the browser's other tabs at once; the server tells any others.
const elsewhere = document.getElementById("elsewhere");
if (elsewhere) {
  const windows = new BroadcastChannel(location.pathname);
  windows.postMessage("opened");
  windows.onmessage = () => elsewhere.open || elsewhere.showModal();
}
