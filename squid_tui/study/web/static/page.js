// Keeps textual-serve's terminal fitted, focused and connected, and shows the server's notices in its place.

const { contact, maxColumns, maxRows, maxBytes } = document.body.dataset;
const element = (id) => document.getElementById(id);

// The first of these that fits is used: the whole map, the roomy layout, or the least that the games need.
const LAYOUTS = [
  { columns: 160, rows: 46, fonts: [20, 18, 17, 16, 15, 14] },
  { columns: 120, rows: 36, fonts: [18, 17, 16, 15, 14, 13] },
  { columns: 80, rows: 24, fonts: [16, 15, 14, 13, 12, 11] },
];
const PING_MS = 10000;
const RETRY_MS = 2000;
const LOST = {
  title: "Reconnecting",
  text:
    "The study cannot be reached at the moment. The answers that you have sent are saved.\n\n" +
    `Please keep this page open: it will go on by itself. If it does not, contact ${contact}.`,
};
const PAGE = Math.random().toString(36).slice(2);

// The terminal measures its cells once, so the font must be there first.
await document.fonts.load('16px "Roboto Mono"').catch(() => {});
const client = new TextualTerminal(element("terminal"), {});
export const terminal = client.terminal;
terminal.options.theme = { background: getComputedStyle(document.body).getPropertyValue("--night").trim() };

// Measuring a font redraws the terminal, which is too slow for every step of a dragged window.
const cells = {};

function gridAt(font) {
  const key = `${font} ${devicePixelRatio}`;
  if (!cells[key]) {
    terminal.options.fontSize = font;
    cells[key] = { ...terminal._core._renderService.dimensions.css.cell };
  }
  const { clientWidth, clientHeight } = element("room");
  return { columns: Math.floor(clientWidth / cells[key].width), rows: Math.floor(clientHeight / cells[key].height) };
}

function fit() {
  element("small").hidden = true;
  const choices = LAYOUTS.flatMap(({ fonts, ...least }) => fonts.map((font) => ({ font, ...least })));
  const fitting = choices.find(({ font, columns, rows }) => gridAt(font).columns >= columns && gridAt(font).rows >= rows);
  element("small").hidden = Boolean(fitting);
  const { font } = fitting ?? choices.at(-1);
  const { columns, rows } = gridAt(font);
  terminal.options.fontSize = font;
  terminal.resize(Math.min(columns, maxColumns), Math.min(rows, maxRows));
}

function hint(text) {
  element("hint").textContent = text;
  element("hint").hidden = !text;
}

function show(notice) {
  hint("");
  document.title = notice.title;
  element("title").textContent = notice.title;
  element("text").textContent = notice.text;
  element("code").textContent = notice.code;
  element("completion").hidden = !notice.code;
  element("again").textContent = notice.button;
  element("again").hidden = !notice.button;
  element("return").href = notice.return_url ?? "";
  element("return").hidden = !notice.return_url;
  element("notice").hidden = false;
  element("room").inert = true;
  document.querySelector(".button:not([hidden])")?.focus();
  if (notice.return_url && notice.returns_now) location.assign(notice.return_url);
}

function draw(bytes) {
  if (!element("notice").hidden) {
    terminal.reset();
    document.title = "Study";
    element("notice").hidden = true;
    element("room").inert = false;
    terminal.focus();
  }
  terminal.write(new Uint8Array(bytes));
}

let socket;

function send(text) {
  if (new Blob([text]).size >= maxBytes) return hint("That is too much text to paste.");
  if (text.startsWith('["stdin"')) hint("");
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
}

function connect({ isRetry }) {
  const address = new URL("socket" + location.search, location);
  address.protocol = location.protocol.replace("http", "ws");
  const own = { width: terminal.cols, height: terminal.rows, page: PAGE, ...(isRetry && { retry: 1 }) };
  for (const [name, value] of Object.entries(own)) address.searchParams.set(name, value);
  socket = new WebSocket(address);
  socket.binaryType = "arraybuffer";

  // A browser can take minutes to notice that a connection is dead.
  let isHeard = true;
  const pings = setInterval(() => {
    if (!isHeard) return retry();
    isHeard = false;
    send('["ping"]');
  }, PING_MS);

  function end(notice) {
    clearInterval(pings);
    socket.onclose = socket.onmessage = null;
    socket.close();
    show(notice);
  }

  function retry() {
    end(LOST);
    setTimeout(connect, RETRY_MS * (0.5 + Math.random()), { isRetry: true });
  }

  socket.onopen = () => client.sendSize();
  socket.onclose = retry;
  socket.onmessage = ({ data }) => {
    isHeard = true;
    if (typeof data !== "string") return draw(data);
    const [kind, notice] = JSON.parse(data);
    if (kind === "notice") show(notice);
    if (kind === "last") end(notice);
    if (kind === "idle") hint("Are you still there? Move the mouse or press a key, or the study will pause.");
  };
}

// Pasting, reloading and zooming stay the browser's.
terminal.attachCustomKeyEventHandler(
  (event) => !(event.key === "F5" || (event.ctrlKey && !event.altKey && /^[vr0=+-]$/i.test(event.key))),
);
// A click beside the terminal would take its keys away, and be logged as leaving the window.
document.addEventListener("mousedown", (event) => {
  if (!element("notice").hidden) return;
  event.preventDefault();
  terminal.focus();
});
element("again").addEventListener("click", () => {
  show({ title: "One moment", text: "The study is loading." });
  connect({ isRetry: false });
});

client.socket = { send };
window.onresize = fit;
fit();
connect({ isRetry: false });
