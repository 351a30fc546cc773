// The countdown, the lobby, and calling someone whose tab is out of sight. The server keeps every deadline.
"use strict";

{
  let audio = null;

  function chime() {
    audio ??= new AudioContext();
    audio.resume();
    [660, 880, 1320].forEach((frequency, place) => {
      const start = audio.currentTime + 0.14 * place;
      const tone = new OscillatorNode(audio, { frequency });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(0.25, start);
      volume.gain.exponentialRampToValueAtTime(0.001, start + 0.4);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.4);
    });
  }

  function call(words) {
    const title = document.title;
    document.title = `● ${words}`;
    document.addEventListener("visibilitychange", () => (document.title = title), { once: true });
    chime();
  }

  // Gives the seconds since it was made, by a clock that a slowed background tab does not lose.
  function stopwatch(start = performance.now()) {
    return () => (performance.now() - start) / 1000;
  }

  function countDown(deadline) {
    const elapsed = stopwatch();
    setInterval(() => {
      const left = Math.max(0, deadline.dataset.seconds - elapsed());
      deadline.querySelector("b").textContent = Math.ceil(left);
      deadline.querySelector("progress").value = left;
      deadline.classList.toggle("soon", left <= 10);
    }, 250);
    if (deadline.dataset.then) setTimeout(follow, 1000 * (deadline.dataset.seconds - 1), deadline.dataset.then);
  }

  // The lobby is never loaded anew, since a new page might no longer be allowed to make a sound.
  async function waitInLobby(lobby) {
    const [waiting, longest, left, offline] = ["waiting", "longest", "left", "offline"].map((id) => document.getElementById(id));
    const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
    let known = { waiting: +waiting.textContent, longest: +longest.dataset.seconds, left: +left.dataset.seconds };
    let elapsed = stopwatch();
    setInterval(() => {
      if (!offline.hidden) return;
      longest.textContent = clock(known.longest + elapsed());
      left.textContent = clock(Math.max(0, known.left - elapsed()));
    }, 250);
    document.getElementById("try-sound").onclick = chime;
    for (;;) {
      try {
        const news = await (await fetch(`wait?lobby=${known.waiting}`, { headers: { Accept: "application/json" } })).json();
        if (news.changed) {
          setTimeout(() => location.replace(location.pathname), news.seated ? 700 : 0);
          return news.seated && call(lobby.dataset.ready);
        }
        [known, elapsed] = [news, stopwatch()];
        offline.hidden = true;
        waiting.textContent = known.waiting;
        lobby.querySelectorAll(".places span").forEach((place, index) => place.classList.toggle("taken", index < known.waiting));
      } catch {
        offline.hidden = false;
        await new Promise((resolve) => setTimeout(resolve, 2000));
      }
    }
  }

  const turn = document.querySelector("[data-call]");
  if (turn && document.hidden) call(turn.dataset.call);
  document.querySelectorAll(".deadline[data-seconds]").forEach(countDown);
  document.querySelectorAll("#lobby").forEach(waitInLobby);
}
