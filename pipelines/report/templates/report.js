// The page is complete without this script, which adds one view at a time, search and charts.

const views = [...document.querySelectorAll(".view")];
const search = document.getElementById("search");
const results = document.getElementById("results");
const MAX_RESULTS = 200;
const ACCENT = "#2456c8";
const FONT = { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#5b6778" };
const CONFIG = { displayModeBar: false, responsive: true };

// Views

function show(view) {
  for (const each of views) each.hidden = each !== view;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === `#${view.id}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
}

function follow(hash) {
  const target = document.getElementById(hash.slice(1));
  search.value = "";
  show(target?.closest(".view") ?? document.getElementById("overview"));
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}

addEventListener("hashchange", () => follow(location.hash));
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link?.matches(".skip")) {
    event.preventDefault();
    document.getElementById("content").focus();
  } else if (link?.hash === location.hash) follow(link.hash);
});

// Search

const folded = (text) => text.normalize("NFKC").toLowerCase();
let entries;

function indexTopics() {
  return [...document.querySelectorAll("article")].map((card) => {
    const domain = card.closest(".view").querySelector("h1").textContent;
    const words = [...card.querySelectorAll(".words li")].map((li) => li.textContent).join(" ");
    const about = folded(`${domain} ${card.querySelector("h2").lastChild.textContent} ${words}`);
    const quoted = [...card.querySelectorAll("blockquote")].map((quote) =>
      quote.textContent.slice(0, -quote.lastChild.textContent.length),
    );
    return { card, domain, words, about, all: `${about} ${folded(quoted.join(" "))}` };
  });
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function resultRow({ card, domain, words }) {
  const link = element("a", element("em", domain), ...card.querySelector("h2").cloneNode(true).childNodes);
  link.href = `#${card.id}`;
  const figures = [...card.querySelector("p").children].map((figure) => figure.textContent);
  return element("li", element("div", link, element("small", words), element("small", figures.join(" · "))));
}

function runSearch() {
  const terms = folded(search.value).split(/\s+/).filter(Boolean);
  if (!terms.length) {
    const current = document.getElementById(location.hash.slice(1))?.closest(".view");
    return show(current ?? document.getElementById("overview"));
  }
  entries ??= indexTopics();
  const holds = (text) => terms.every((term) => text.includes(term));
  const found = entries.filter((entry) => holds(entry.all));
  found.sort((a, b) => holds(b.about) - holds(a.about));
  const cut = found.length > MAX_RESULTS ? `; the first ${MAX_RESULTS} are shown` : "";
  results.querySelector("p").textContent = `Topics that match “${search.value}”: ${found.length}${cut}`;
  results.querySelector("ul").replaceChildren(...found.slice(0, MAX_RESULTS).map(resultRow));
  show(results);
  scrollTo(0, 0);
}

search.addEventListener("input", runSearch);
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && !results.hidden) results.querySelector("a")?.focus();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

// Charts

async function loadLibrary() {
  const packed = atob(document.getElementById("chart-library").textContent);
  const bytes = new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", await new Response(stream).text()));
}

// Plotly reads tags in its labels.
const asText = (text) => element("p", text).innerHTML;

function drawTrend(box) {
  const { period, starts, reviews, mentions } = JSON.parse(box.closest(".view").dataset.timeline);
  const counts = mentions[box.dataset.topic] ?? reviews.map(() => 0);
  const names = starts.map((day) => {
    const quarter = `${day.slice(0, 4)} Q${Math.ceil(day.slice(5, 7) / 3)}`;
    return { year: day.slice(0, 4), quarter, month: day.slice(0, 7) }[period] ?? day;
  });
  const ticks = starts.length <= 4 ? [...starts.keys()] : [0, starts.length >> 1, starts.length - 1];
  const line = {
    x: starts,
    y: counts.map((count, i) => count / reviews[i]),
    text: counts.map((count, i) => `${names[i]}: ${count} of ${reviews[i]} reviews`),
    hoverinfo: "text",
    mode: "lines+markers",
    line: { color: ACCENT, width: 2 },
    marker: { size: 5 },
    cliponaxis: false,
    fill: "tozeroy",
    fillcolor: "#2456c818",
  };
  const layout = {
    font: FONT,
    title: { text: box.ariaLabel, font: FONT, x: 0, y: 0.98 },
    margin: { l: 40, r: 28, t: 24, b: 28 },
    hovermode: "x",
    xaxis: {
      fixedrange: true,
      showgrid: false,
      tickangle: 0,
      ticklabelstandoff: 5,
      tickvals: ticks.map((i) => starts[i]),
      ticktext: ticks.map((i) => names[i]),
    },
    yaxis: { fixedrange: true, rangemode: "tozero", tickformat: ".1~%", nticks: 4, ticksuffix: " ", zerolinecolor: "#e3e7ed" },
  };
  Plotly.newPlot(box, [line], layout, CONFIG);
}

// Gives each dot the first side where its name covers nothing. Other names show on hover.
function labelSides(points, box) {
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `12px ${FONT.family}`;
  const taken = points.map(({ left, top, size }) => [left - size / 2, top - size / 2, size, size]);
  const isFree = ([x, y, w, h]) =>
    x >= 0 &&
    x + w <= box.clientWidth &&
    !taken.some(([x2, y2, w2, h2]) => x < x2 + w2 && x2 < x + w && y < y2 + h2 && y2 < y + h);
  return points.map(({ name, left, top, size }) => {
    const [width, gap] = [ruler.measureText(name).width, size / 2 + 1];
    const sides = {
      "top center": [left - width / 2, top - gap - 15, width, 15],
      "bottom center": [left - width / 2, top + gap, width, 15],
      "middle right": [left + gap, top - 7, width + 4, 15],
      "middle left": [left - gap - width - 4, top - 7, width + 4, 15],
    };
    const side = Object.keys(sides).find((each) => isFree(sides[each]));
    if (side) taken.push(sides[side]);
    return side;
  });
}

function drawMap(box) {
  const points = JSON.parse(box.dataset.points);
  const most = Math.max(...points.map((point) => point.reviews));
  const axes = [["x", box.clientWidth], ["y", box.clientHeight]].map(([axis, pixels]) => {
    const [low, high] = [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis])));
    return { middle: (low + high) / 2, pixels, span: 1.15 * (high - low) + 0.02 };
  });
  // One scale for both axes, so that a distance looks the same in every direction.
  const scale = Math.max(...axes.map(({ span, pixels }) => span / pixels));
  const [xRange, yRange] = axes.map(({ middle, pixels }) => [-1, 1].map((side) => middle + (side * scale * pixels) / 2));
  for (const point of points) {
    point.size = 7 + 11 * Math.sqrt(point.reviews / most);
    point.left = ((point.x - xRange[0]) / (xRange[1] - xRange[0])) * box.clientWidth;
    point.top = ((yRange[1] - point.y) / (yRange[1] - yRange[0])) * box.clientHeight;
  }
  const sides = labelSides(points, box);
  const joins = (axis) => points.flatMap((point) => [point[axis], points[point.nearest][axis], null]);
  const lines = { x: joins("x"), y: joins("y"), mode: "lines", hoverinfo: "skip", line: { color: "#c5d0e2", width: 1.5 } };
  const dots = {
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    mode: "markers+text",
    marker: { size: points.map((point) => point.size), color: ACCENT, opacity: 0.9 },
    text: points.map((point, i) => (sides[i] ? asText(point.name) : "")),
    textposition: sides.map((side) => side ?? "top center"),
    textfont: { size: 12, color: "#17212f" },
    hoverinfo: "text",
    hovertext: points.map(
      ({ name, reviews, nearest, distance }) =>
        `${asText(name)}: ${reviews} reviews<br>${distance} from ${asText(points[nearest].name)}`,
    ),
  };
  const axis = (range) => ({ range, visible: false, fixedrange: true });
  const margin = { l: 0, r: 0, t: 0, b: 0 };
  const layout = { font: FONT, margin, showlegend: false, xaxis: axis(xRange), yaxis: axis(yRange) };
  Plotly.newPlot(box, [lines, dots], layout, CONFIG);
  box.on("plotly_click", (event) => (location.hash = points[event.points[0].pointIndex].anchor));
}

follow(location.hash);

// A view's charts are drawn when it is first shown, since a hidden box has no size.
await loadLibrary();
const shown = new ResizeObserver(async (changes) => {
  for (const { target } of changes) {
    await new Promise((resume) => setTimeout(resume));
    if (!target.clientWidth) continue;
    shown.unobserve(target);
    if (!target.data) (target.id === "map" ? drawMap : drawTrend)(target);
  }
});
for (const box of document.querySelectorAll("#map, .chart")) shown.observe(box);
