"use strict";

const PAGE = 200;
const BANDS = 10;
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const filters = byId("filters").elements;
let chosenBand = null;
let matching = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const bandOf = (segment) => (segment.score === null ? null : Math.min(BANDS - 1, Math.floor(segment.score / 10)));
const plain = (side) => side.runs.map(([text]) => text).join("");

function textCell(side) {
  const cell = element("td", { className: "text", lang: side.lang ?? "", dir: side.dir });
  for (const [text, risk, isMarked] of side.runs) {
    const run = element("span", { className: `${risk ? "risky" : ""} ${isMarked ? "marked" : ""}` }, text);
    if (risk) {
      run.style.setProperty("--risk", risk);
      run.title = `risk ${risk.toFixed(2)}`;
    }
    cell.append(run);
  }
  return cell;
}

// A quoted right-to-left word would otherwise reorder the sentence around it.
const isolated = (message) => message.split(/("[^"]*")/).map((part, n) => (n % 2 ? element("bdi", {}, part) : part));

function row(segment) {
  const findings = segment.findings.map(({ severity, code, message }) =>
    element("p", {}, element("b", { className: severity }, `${severity}: `), ...isolated(message), ` [${code}]`),
  );
  const place = element("small", {}, `${segment.path}:${segment.line}${segment.key ? ` · ${segment.key}` : ""}`);
  const score = element("td", { className: "score" }, segment.score === null ? "–" : Math.floor(segment.score));
  return element("tr", {}, score, textCell(segment.source), textCell(segment.target), element("td", {}, ...findings, place));
}

function matches(segment) {
  const { show, code, path, lang, text } = filters;
  return (
    (show.value === "all" || segment.findings.some((f) => show.value === "findings" || f.severity === "error")) &&
    (!code.value || segment.findings.some((finding) => finding.code === code.value)) &&
    (!path.value || segment.path === path.value) &&
    (!lang.value || segment.target.lang === lang.value) &&
    (chosenBand === null || bandOf(segment) === chosenBand) &&
    (!text.value ||
      [plain(segment.source), plain(segment.target), segment.key ?? ""].some((searched) =>
        searched.toLowerCase().includes(text.value.toLowerCase()),
      ))
  );
}

function showMore() {
  const rows = byId("rows");
  rows.append(...matching.slice(rows.children.length, rows.children.length + PAGE).map(row));
  byId("more").hidden = rows.children.length >= matching.length;
}

function applyFilters() {
  matching = report.segments.filter(matches);
  byId("count").value = `${matching.length} of ${report.segments.length} segments`;
  [...byId("bars").children].forEach((bar, band) => bar.setAttribute("aria-pressed", band === chosenBand));
  byId("rows").replaceChildren();
  showMore();
}

function drawDistribution() {
  const bands = Array.from({ length: BANDS }, (_, band) => report.segments.filter((s) => bandOf(s) === band));
  const most = Math.max(...bands.map((segments) => segments.length));
  byId("distribution").hidden = !most;
  bands.forEach((segments, band) => {
    const parts = [false, true].map((isFlagged) => {
      const part = element("span", { className: isFlagged ? "bar flagged" : "bar" });
      const count = segments.filter((segment) => segment.flagged === isFlagged).length;
      part.style.height = `${count && Math.max(0.1, (6 * count) / most)}rem`;
      return part;
    });
    const label = element("small", {}, `${10 * band}–${band === BANDS - 1 ? 100 : 10 * band + 9}`);
    const onclick = () => {
      chosenBand = band === chosenBand ? null : band;
      filters.show.value = "all";
      applyFilters();
    };
    byId("bars").append(element("button", { type: "button", onclick }, element("span", {}, segments.length), ...parts, label));
  });
}

function offer(select, values) {
  for (const value of [...new Set(values)].filter(Boolean).sort()) select.append(element("option", { value }, value));
  select.parentElement.hidden = select.options.length <= 2;
}

byId("summary").textContent = report.summary;
byId("signatures").textContent = report.signatures.join(" ");
for (const problem of report.problems) byId("gaps").append(element("li", { className: "error" }, problem));
for (const note of report.notes) byId("gaps").append(element("li", {}, note));
offer(filters.code, report.segments.flatMap((segment) => segment.findings.map((finding) => finding.code)));
offer(filters.path, report.segments.map((segment) => segment.path));
offer(filters.lang, report.segments.map((segment) => segment.target.lang));
if (!report.segments.some((segment) => segment.findings.length)) filters.show.value = "all";
byId("filters").oninput = applyFilters;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("more").onclick = showMore;
drawDistribution();
applyFilters();
