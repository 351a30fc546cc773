// Orders by tapping the map. The lists of orders hold all the state, and work without this.
"use strict";

(() => {
  const targets = document.querySelector(".targets");
  if (!targets) return;
  const places = JSON.parse(targets.dataset.places);
  const picker = document.querySelector(".picker");
  const words = picker.dataset;
  const frame = document.querySelector(".map-frame");
  const zoom = document.querySelector(".zoom input");
  const lists = new Map([...document.querySelectorAll("select[data-province]")].map((each) => [each.dataset.province, each]));
  const province = (location) => location?.split("/")[0];

  // `taps` are the provinces that pick the order, after its unit and its action.
  function parse(option) {
    const [, at, sign, helped, to] = option.value.match(/^. (\S+) (.)(?: [AF] (\S+))?(?: -)?(?: (?!VIA)(\S+))?/);
    const taps = (helped ? [helped, to ?? helped] : to ? [to] : []).map(province);
    return { text: option.value, action: option.parentNode.label, at, sign, helped, to, taps };
  }

  let unit = null;
  let action = null;
  let taps = [];

  const ordersOf = (code) => [...lists.get(code).querySelectorAll("optgroup option")].map(parse);
  const isMove = (order) => "-R".includes(order.sign);
  const candidates = () =>
    ordersOf(unit).filter((order) => (action ? order.action === action : isMove(order)) && taps.every((tap, n) => order.taps[n] === tap));

  function select(code, said = words.begin) {
    [unit, action, taps] = [code, null, []];
    show(said);
  }

  function give(text) {
    const list = lists.get(unit);
    list.value = text;
    list.dispatchEvent(new Event("change", { bubbles: true }));
    select(null, text ? `✓ ${text}` : words.begin);
  }

  function advance() {
    const left = candidates();
    if (left.length === 1 && left[0].taps.length === taps.length) give(left[0].text);
    else show();
  }

  function button(label, press) {
    return Object.assign(document.createElement("button"), { type: "button", textContent: label, onclick: press });
  }

  function show(said) {
    const left = unit ? candidates() : [];
    const marked = new Set(left.map((order) => order.taps[taps.length]).filter(Boolean));
    for (const each of targets.children) {
      each.classList.toggle("marked", marked.has(each.dataset.code));
      each.classList.toggle("chosen", [unit, ...taps].includes(each.dataset.code));
    }
    const buttons = [];
    if (unit) {
      let hint = "";
      if (!action && !taps.length) {
        if (marked.size) hint = words.place;
        for (const name of new Set(ordersOf(unit).filter((order) => !isMove(order)).map((order) => order.action))) {
          buttons.push(button(name, () => ((action = name), advance())));
        }
        if (lists.get(unit).value) buttons.push(button(words.clear, () => give("")));
      } else if (marked.size) {
        hint = taps.length ? words.aim : words.unit;
      } else {
        // Two coasts, land or convoy, an army or a fleet.
        buttons.push(...left.map((order) => button(order.text, () => give(order.text))));
      }
      buttons.push(button(words.cancel, () => select(null)));
      said = `${lists.get(unit).labels[0].querySelector("b").textContent}: ${hint}`;
    }
    picker.querySelector("p").textContent = said;
    picker.querySelector("div").replaceChildren(...buttons);
  }

  function shape(tag, attributes, text = "") {
    const node = document.createElementNS(targets.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return node;
  }

  function drawn(order) {
    const [x, y] = places[order.at];
    if (order.sign === "H") return shape("circle", { cx: x, cy: y, r: 21 });
    if (!order.taps.length) return shape("text", { x, y: y + 14 }, order.sign === "B" ? "+" : "×");
    const [dx, dy] = places[order.to ?? order.helped].map((end, axis) => end - [x, y][axis]);
    const gap = 16 / Math.hypot(dx, dy);
    const d = `M${x + dx * gap} ${y + dy * gap}L${x + dx * (1 - gap / 2)} ${y + dy * (1 - gap / 2)}`;
    return shape("path", { d, class: `arrow ${order.helped ? "helps" : "planned"}` });
  }

  function drawPlans() {
    const given = [...lists.values()].filter((list) => list.value).map((list) => parse(list.selectedOptions[0]));
    document.querySelector(".plans").replaceChildren(...given.map(drawn));
  }

  // A unit is larger than a small province, so a tap on it counts for the province that it stands in.
  function tapped(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(targets.getScreenCTM().inverse());
    const near = Object.keys(places).find((place) => Math.hypot(places[place][0] - x, places[place][1] - y) < 16);
    return province(near) ?? event.target.dataset.code;
  }

  targets.addEventListener("click", (event) => {
    const code = tapped(event);
    if (unit && candidates().some((order) => order.taps[taps.length] === code)) {
      taps.push(code);
      advance();
    } else {
      select(lists.has(code) && code !== unit ? code : null, targets.querySelector(`[data-code="${code}"]`).textContent);
    }
  });

  function centreOnOwn() {
    const own = [...targets.querySelectorAll("[data-own]")].map((each) => places[each.dataset.code]);
    const middle = (axis) => (own.reduce((sum, at) => sum + at[axis], 0) / own.length) * (frame.scrollWidth / 1000);
    frame.scrollTo(middle(0) - frame.clientWidth / 2, middle(1) - frame.clientHeight / 2);
  }

  addEventListener("change", drawPlans);
  addEventListener("keydown", (event) => event.key === "Escape" && select(null));
  zoom.addEventListener("change", centreOnOwn);
  // On a phone, the whole of Europe is too small to tap.
  zoom.checked = lists.size > 0 && frame.clientWidth < 480 && !document.querySelector(".map.toy");
  picker.hidden = false;
  centreOnOwn();
  drawPlans();
  select(null);
})();
