// Each choice is its key, its stored value and its description.
const fivePoints = (...descriptions) => descriptions.map((text, index) => [`${index + 1}`, index + 1, text]);
const SCALES = {
  adequacy: {
    question: "Adequacy: how much of the source's meaning does the translation express?",
    choices: fivePoints("None", "Little", "Much", "Most", "All"),
  },
  fluency: {
    question: "Fluency: how good is its language, whatever the source says?",
    choices: fivePoints("Incomprehensible", "Disfluent", "Non-native", "Good", "Flawless"),
  },
  preference: {
    question: "Which translation is better?",
    choices: [["1", 1, "The first"], ["2", -1, "The second"], ["3", 0, "Neither"]],
  },
};

const $ = (selector) => document.querySelector(selector);
let shown = null; // what the server last sent
let scales = []; // of the questions on the screen
let place = 0; // the question that a key answers
let since = 0; // when work on that answer began
let queue = Promise.resolve();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function post(path, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${location.hash.slice(1)}` };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("the server does not answer. Your earlier answers are safe; try again when it is back");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

// Steps run in order. Those queued behind a failure are dropped, or they would answer the wrong question.
function step(action) {
  const ours = (queue = queue.then(action).then(() => { $("#problem").hidden = true; }));
  ours.catch((error) => {
    Object.assign($("#problem"), { hidden: false, textContent: `That did not work: ${error.message}.` });
    if (queue === ours) queue = Promise.resolve();
    if (!shown) render();
  });
}

async function open(screen, rater = shown.rater) {
  shown = await post("screen", { rater, screen });
  sessionStorage.setItem("rater", shown.rater);
  place = Math.max(0, shown.values?.indexOf(null) ?? 0);
  since = performance.now();
  render();
}

async function answer(value) {
  const wasDone = isDone();
  const seconds = (performance.now() - since) / 1000;
  shown = await post("answer", { rater: shown.rater, screen: shown.screen, place, value, seconds });
  since = performance.now();
  const isLast = place === scales.length - 1;
  if (isDone() && (!wasDone || isLast || value === null)) return open(null);
  const next = shown.values.indexOf(null, place);
  place = wasDone && isDone() ? place + 1 : next >= 0 ? next : shown.values.indexOf(null);
  render();
}

const isDone = () => shown.not_understood || !shown.values.includes(null);

async function turn(by) {
  const screen = (shown.screen ?? shown.total) + by;
  if (screen >= 0) await open(screen < shown.total ? screen : null);
}

function move(by) {
  place = Math.max(0, Math.min(scales.length - 1, place + by));
  render();
}

async function goBack() {
  if (shown.screen !== null && (place > 0 || shown.screen === 0)) return move(-1);
  await turn(-1);
  move(scales.length);
}

function question(name) {
  const index = scales.push(SCALES[name]) - 1;
  const screen = shown.screen;
  const buttons = SCALES[name].choices.map(([key, value, text]) => {
    const button = element("button", {}, element("kbd", {}, key), ` ${text}`);
    button.setAttribute("aria-pressed", shown.values[index] === value);
    button.onclick = (event) => event.detail < 2 && step(() => {
      if (shown.screen !== screen) return undefined;
      place = index;
      return answer(value);
    });
    return button;
  });
  const group = element("fieldset", {}, element("legend", {}, SCALES[name].question), element("div", {}, ...buttons));
  if (index === place) group.setAttribute("aria-current", "step");
  return group;
}

function render() {
  $("form").hidden = Boolean(shown);
  $("header").hidden = !shown;
  $("main").hidden = !shown || shown.screen === null;
  $("#finished").hidden = !shown || shown.screen !== null;
  scales = [];
  if (!shown) return $("input").focus();
  Object.assign($("progress"), { max: shown.total, value: shown.done });
  $("#count").textContent = `${shown.done} of ${shown.total} done`;
  $("#pace").textContent = shown.seconds === null ? "" : `${shown.seconds.toFixed(1)} s per sentence`;
  $("#leave").textContent = `${shown.rater}: stop`;
  if (shown.screen === null) return;

  Object.assign($("#source"), { textContent: shown.source, lang: shown.source_lang ?? "" });
  const lang = shown.target_lang ?? "";
  Object.assign($("#reference"), { textContent: shown.reference, lang, hidden: !shown.reference });
  $("#reference-heading").hidden = !shown.reference;
  const rates = shown.mode === "rate";
  const cards = shown.translations.map((text, index, all) => element(
    "article", {},
    element("h2", {}, all.length > 1 ? `Translation ${index + 1}` : "Translation"),
    element("p", { className: "text", dir: "auto", lang }, text),
    ...(rates ? [question("adequacy"), question("fluency")] : []),
  ));
  $("#translations").replaceChildren(...cards, ...(rates ? [] : [question("preference")]));
  $("#not-understood").setAttribute("aria-pressed", shown.not_understood);
  $("#back").disabled = shown.screen === 0;
  $("[aria-current]").scrollIntoView({ block: "nearest" });
}

async function choose(key) {
  const choice = scales[place]?.choices.find(([own]) => own === key);
  if (choice || (key === "0" && scales.length)) await answer(choice ? choice[1] : null);
}

const KEYS = {
  ArrowLeft: () => turn(-1),
  ArrowRight: () => turn(1),
  ArrowUp: () => move(-1),
  ArrowDown: () => move(1),
  Backspace: goBack,
};

addEventListener("keydown", (event) => {
  if (!shown || event.ctrlKey || event.metaKey || event.altKey) return;
  // On Czech and French keyboards the top row gives letters, so the key's place counts too.
  const digit = /^\d$/.test(event.key) ? event.key : event.code.match(/^Digit([1-5])$/)?.[1];
  const action = digit ? () => choose(digit) : KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) step(action);
});

// Time in another tab is not time spent judging.
let hiddenAt = 0;
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
  else since += performance.now() - Math.max(hiddenAt, since);
});

$("form").onsubmit = (event) => {
  event.preventDefault();
  step(() => open(null, $("input").value));
};
$("#not-understood").onclick = (event) => event.detail < 2 && step(() => choose("0"));
$("#back").onclick = $("#review").onclick = () => step(KEYS.ArrowLeft);
$("#forward").onclick = () => step(KEYS.ArrowRight);
$("#leave").onclick = () => step(() => {
  sessionStorage.removeItem("rater");
  shown = null;
  render();
});

const rater = sessionStorage.getItem("rater");
step(() => (rater ? open(null, rater) : render()));
