"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const place = byId("place");
const last = data.moments.length - 1;
const opened = new Set();
let playing = null;

// Strings become text nodes, so nothing that a model wrote is ever parsed as HTML.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) node.append(child);
  return node;
}

function block(index, className) {
  const node = element("div", className);
  for (const line of data.blocks[index]) {
    const row = node.appendChild(element("div"));
    for (const [text, style, cells] of data.lines[line]) {
      const [ink, paper, bold, italic] = data.styles[style];
      const span = row.appendChild(element("span", "", text));
      Object.assign(span.style, {
        color: ink ?? "",
        background: paper ?? "",
        fontWeight: bold ? "bold" : "",
        fontStyle: italic ? "italic" : "",
        // A fixed width keeps a picture's columns straight in any font.
        width: className === "picture" ? `${cells}ch` : "",
      });
    }
  }
  return node;
}

// An exchange is stored as new lines, and ranges of the lines of an earlier one.
function exchangeLines(place) {
  const deltas = [];
  for (let at = place; at !== null; at = data.exchanges[at][0]) deltas.push(data.exchanges[at][2]);
  const apply = (earlier, delta) => delta.flatMap((item) => (Array.isArray(item) ? earlier.slice(...item) : item));
  return deltas.reduceRight(apply, []);
}

function exchange(place, side) {
  const details = element("details", "", element("summary", "", "The prompt and the reply"));
  const lines = exchangeLines(place);
  for (const [role, count] of data.exchanges[place][1]) {
    details.append(element("div", "about", role), element("pre", "", lines.splice(0, count).join("\n")));
  }
  details.open = opened.has(side);
  details.ontoggle = () => (details.open ? opened.add(side) : opened.delete(side));
  return details;
}

function show(at) {
  place.value = Math.max(0, Math.min(last, at));
  const moment = data.moments[place.valueAsNumber];
  byId("caption").textContent = `${moment.caption} (${place.valueAsNumber + 1} of ${last + 1})`;
  const sections = moment.sides.map((versions, side) => {
    const shown = versions[byId("hidden").checked ? 1 : 0];
    const text = element("div", "text", block(shown.words, "words"));
    if (shown.exchange !== null) text.append(exchange(shown.exchange, side));
    const { name, about } = data.tracks[side];
    const body = element("div", "body", block(shown.picture, "picture"), text);
    return element("section", "", element("h2", "", name), element("div", "about", about), body);
  });
  document.querySelector("main").replaceChildren(...sections);
}

function togglePlay() {
  if (playing) {
    playing = clearInterval(playing);
  } else {
    if (place.valueAsNumber === last) show(0);
    playing = setInterval(() => {
      show(data.moments.findIndex((moment, at) => at === last || (at > place.valueAsNumber && moment.pause)));
      if (place.valueAsNumber === last) togglePlay();
    }, 1500);
  }
  byId("play").textContent = playing ? "Pause" : "Play";
}

const step = (by) => show(place.valueAsNumber + by);
place.max = last;
place.oninput = byId("hidden").onchange = () => step(0);
byId("back").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("play").onclick = togglePlay;
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== place) step(by);
};

document.title = `${data.title}: a replay`;
byId("title").textContent = data.title;
byId("notice").textContent = data.notice;
if (data.comparison) {
  const { verdict, columns, rows } = data.comparison;
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const table = element("table", "", row("th", columns), ...rows.map((cells) => row("td", cells)));
  byId("comparison").append(element("h2", "", "Side by side"), element("p", "", verdict), table);
}
show(0);
