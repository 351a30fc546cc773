"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { moments } = data;
const last = moments.length - 1;
const sides = [...document.querySelectorAll(".side")];
const opened = new Set();
let place = 0;
let playing = null;

// Most things come in two versions: without hidden facts, and with them.
const version = (both) => both[Number(byId("hidden").checked)];
const sought = () => byId("search").value.trim();
const soughtPattern = () => new RegExp(`(${sought().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");

// Strings become text nodes, so nothing that a model wrote is ever parsed as HTML.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) node.append(child);
  return node;
}

const lineText = (line) => data.lines[line].map(([text]) => text).join("");

function block(index, mayHoldTable) {
  const node = element("div", "lines");
  for (const line of data.blocks[index]) {
    const row = node.appendChild(element("div", mayHoldTable && lineText(line).includes("   ") ? "aligned" : ""));
    for (const [text, style] of data.lines[line]) {
      const [ink, bold, italic] = data.styles[style];
      const span = row.appendChild(element("span"));
      (sought() ? text.split(soughtPattern()) : [text]).forEach((piece, n) => span.append(n % 2 ? element("mark", "", piece) : piece));
      Object.assign(span.style, { color: ink ?? "", fontWeight: bold ? "bold" : "", fontStyle: italic ? "italic" : "" });
    }
  }
  return node;
}

// A picture is the board's own markup, which its templates have escaped, or else a block of text.
function draw(node, picture) {
  const drawn = data.pictures[picture];
  if (typeof drawn === "string") node.innerHTML = drawn;
  else node.replaceChildren(block(drawn));
  return node;
}

// An exchange is stored as new lines, and ranges of the lines of an earlier one.
function exchangeLines(index) {
  const deltas = [];
  for (let at = index; at !== null; at = data.exchanges[at][0]) deltas.push(data.exchanges[at][2]);
  const apply = (earlier, delta) => delta.flatMap((item) => (Array.isArray(item) ? earlier.slice(...item) : item));
  return deltas.reduceRight(apply, []);
}

function exchange(index, side) {
  const details = element("details", "", element("summary", "", "The prompt and the reply"));
  const lines = exchangeLines(index);
  for (const [role, count] of data.exchanges[index][1]) {
    details.append(element("div", "muted", role), element("pre", "", lines.splice(0, count).join("\n")));
  }
  details.open = opened.has(side);
  details.ontoggle = () => (details.open ? opened.add(side) : opened.delete(side));
  return details;
}

function show(at) {
  place = byId("place").value = Math.max(0, Math.min(last, at));
  const moment = moments[place];
  const isHidden = byId("hidden").checked;
  document.body.classList.toggle("shows-hidden", isHidden);
  byId("caption").replaceChildren(element("small", "", `${place + 1}/${last + 1}`), " ", moment.caption);
  byId("place").ariaValueText = moment.caption;
  sides.forEach((side, n) => {
    const [picture, words, call] = version(moment.sides[n]);
    const scene = side.querySelector(".scene");
    if (scene.dataset.picture !== String(picture)) draw(scene, picture).dataset.picture = picture;
    const parts = [element("h2", "", moment.caption), block(words, moment.isOutcome)];
    side.querySelector(".words").replaceChildren(...parts, ...(call === null ? [] : [exchange(call, n)]));
  });
  const marked = version(data.keyMoments);
  byId("moment").hidden = !marked.length;
  byId("marks").replaceChildren(...marked.map((each) => Object.assign(element("i"), { style: `left: ${(100 * each) / last}%` })));
  for (const link of document.querySelectorAll(".moments a")) {
    link.ariaCurrent = Number(link.dataset.place) === place;
    if (link.ariaCurrent === "true") link.closest("ol").scrollTop = link.offsetTop;
  }
  // Safari allows only so many changes of address a minute, and a drag makes more.
  clearTimeout(show.timer);
  const remember = () => history.replaceState(null, "", `#step=${place + 1}${isHidden ? "&hidden" : ""}`);
  if (byId("place").matches(":active")) show.timer = setTimeout(remember, 200);
  else remember();
}

// On a phone the heading fills the first screen, and a long step leaves the reader far down.
function go(at) {
  show(at);
  const first = sides[0].firstElementChild;
  const words = sides[0].querySelector(".words").getBoundingClientRect();
  if (first.getBoundingClientRect().top > innerHeight / 3) first.scrollIntoView();
  else if (words.top < 0) scrollBy(0, words.top);
}

function nearest(by, test) {
  for (let at = place + by; at >= 0 && at <= last; at += by) if (test(moments[at])) return at;
  return null;
}

const isFull = (moment) => !version(moment.isEmpty);
const step = (by) => go(nearest(by, isFull) ?? place);
const turn = (by) => go(nearest(by, (moment) => moment.isOutcome) ?? (by < 0 ? 0 : place));

function keyMoment(by) {
  const marked = by > 0 ? version(data.keyMoments) : [...version(data.keyMoments)].reverse();
  go(marked.find((each) => (each - place) * by > 0) ?? marked[0] ?? place);
}

function search() {
  if (!sought()) return show(place);
  const pattern = soughtPattern();
  const holds = (at, pick) => moments[at].sides.some((both) => data.blocks[pick(both)[1]].some((line) => pattern.test(lineText(line))));
  const order = moments.map((_, n) => (place + 1 + n) % (last + 1));
  const found = order.find((at) => holds(at, version));
  if (found === undefined) {
    byId("caption").textContent = order.some((at) => holds(at, (both) => both[1])) ? "Only among the hidden facts." : "Not found.";
  } else {
    go(found);
    document.querySelector(".words mark")?.scrollIntoView({ block: "nearest" });
  }
}

function togglePlay() {
  if (playing) {
    playing = clearInterval(playing);
  } else {
    if (place === last) go(0);
    playing = setInterval(() => {
      go(nearest(1, (moment) => moment.pause && isFull(moment)) ?? last);
      if (place === last) togglePlay();
    }, 1500);
  }
  byId("play").textContent = playing ? "Pause" : "Play";
}

const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowUp: () => turn(-1),
  ArrowDown: () => turn(1),
  Home: () => go(0),
  End: () => go(last),
  " ": togglePlay,
  m: () => keyMoment(1),
  M: () => keyMoment(-1),
  x: () => byId("hidden").click(),
  "/": () => byId("search").select(),
  n: search,
  c: () => byId("comparison")?.scrollIntoView(),
  ...Object.fromEntries([..."0123456789"].map((digit) => [digit, () => go(Math.round((last * digit) / 10))])),
};

document.onkeydown = (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.altKey || event.metaKey || event.isComposing) return;
  if (target === byId("search")) {
    if (key === "Enter") search();
    else if (key === "Escape") target.blur();
    return;
  }
  const pans = key.startsWith("Arrow") && target.matches("[tabindex]") && target.scrollWidth > target.clientWidth;
  const presses = key === " " && target.matches("button, summary, [type=checkbox]");
  if (pans || presses || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  KEYS[key]();
};
// After a click, Space should play, and not press the same thing again.
document.onclick = (event) => event.detail && event.target.closest("button, summary, label")?.contains(document.activeElement) && document.activeElement.blur();

const foldKeys = (isFolded) => document.querySelectorAll(".picture details").forEach((each) => (each.open = !isFolded));

// Paper has no buttons, so it gets every step that has something to read, and the picture after each turn.
onbeforeprint = () => {
  foldKeys(false);
  const parts = [];
  let figures = 0;
  moments.forEach((moment, at) => {
    if (!isFull(moment)) return;
    parts.push(element("h3", "", `Step ${at + 1}. ${moment.caption}`));
    moment.sides.forEach((both, n) => {
      const [picture, words] = version(both);
      const whose = sides.length > 1 ? sides[n].querySelector("h2").textContent : "";
      if (moment.isOutcome && whose) parts.push(element("h3", "muted", whose));
      parts.push(block(words, moment.isOutcome));
      if (!moment.isOutcome || data.pictures[picture] === "") return;
      const figure = draw(element("figure"), picture);
      figure.append(element("figcaption", "", `Figure ${++figures}. ${moment.caption}${whose && `, for ${whose}`}.`));
      parts.push(figure);
    });
  });
  byId("printed").replaceChildren(element("h2", "", "Step by step, without the prompts"));
  for (const part of parts) byId("printed").append(part);
};
onafterprint = () => byId("printed").replaceChildren();

function followAddress(move) {
  const address = new URLSearchParams(location.hash.slice(1) || data.start);
  byId("hidden").checked = address.has("hidden");
  move((parseInt(address.get("step")) || 1) - 1);
}

byId("place").max = last;
byId("place").oninput = () => show(byId("place").valueAsNumber);
byId("hidden").onchange = () => show(place);
byId("back").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("play").onclick = togglePlay;
byId("moment").onclick = () => keyMoment(1);
onhashchange = () => followAddress(go);
foldKeys(innerWidth < 896);
followAddress(show);
