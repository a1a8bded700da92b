// Places and movements on a canvas. The land is the world's towns as dots, so no tiles are needed.

import { COLOURS } from "./drawing.js";

const [LAND, LABEL, INK, ROUTE, CHOSEN] = ["#c3cad4", "#7b8594", "#1c2430", "#1f5fbf", "#a3231b"];
const [LEAST_SCALE, MOST_SCALE] = [0.5, 3000]; // Pixels to a degree.
const MOST_LABELS = 60;
const REACH = 10;
const STEPS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const RADIAN = Math.PI / 180;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const mercator = ([longitude, latitude]) => [
  longitude,
  -Math.asinh(Math.tan(clamp(latitude, -85, 85) * RADIAN)) / RADIAN,
];

/** One position, or the two ends of a movement. A wide region is its middle. */
function positions({ geometry, properties: { bounds } }) {
  if (geometry.type === "LineString") return geometry.coordinates;
  if (geometry.type === "Point") return [geometry.coordinates];
  const [west, south, east, north] = bounds;
  const middle = west + ((east - west + 360) % 360) / 2;
  return [[middle > 180 ? middle - 360 : middle, (south + north) / 2]];
}

function distance([x, y], [[x1, y1], [x2, y2] = [x1, y1]]) {
  const along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2);
  const share = clamp(along || 0, 0, 1);
  return Math.hypot(x - x1 - share * (x2 - x1), y - y1 - share * (y2 - y1));
}

export class Atlas {
  #canvas;
  #towns = [];
  #marks = [];
  #chosen;
  #centre = [0, -20];
  #scale = 3;
  #frame;

  constructor(canvas, onChoose) {
    this.#canvas = canvas;
    let dragged = 0;
    canvas.onpointerdown = ({ pointerId }) => {
      dragged = 0;
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (!buttons) return;
      dragged += Math.hypot(movementX, movementY);
      this.#pan(movementX, movementY);
    };
    canvas.onclick = ({ offsetX, offsetY }) => {
      const mark = dragged < REACH / 2 && this.#markAt([offsetX, offsetY]);
      if (mark) onChoose(mark.feature);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, [event.offsetX, event.offsetY]);
    };
    canvas.onkeydown = (event) => {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      this.#pan(...STEPS[event.key].map((step) => 60 * step));
    };
    new ResizeObserver(() => this.#redraw()).observe(canvas);
  }

  setTowns(towns) {
    this.#towns = towns.map((town) => ({ at: mercator(town), name: town[2] }));
    this.#redraw();
  }

  show(features) {
    this.#marks = features.map((feature) => ({ feature, at: positions(feature).map(mercator) }));
    this.#fit(this.#marks.flatMap(({ at }) => at));
  }

  choose(feature, goThere) {
    this.#chosen = feature;
    if (goThere) this.#fit(positions(feature).map(mercator), feature.properties.latitude ? 4 : 25);
    this.#redraw();
  }

  zoom(factor, [x, y] = this.#size.map((length) => length / 2)) {
    const [width, height] = this.#size;
    this.#pan(width / 2 - x, height / 2 - y);
    this.#scale = clamp(this.#scale * factor, LEAST_SCALE, MOST_SCALE);
    this.#pan(x - width / 2, y - height / 2);
  }

  get #size() {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight];
  }

  #pan(...pixels) {
    this.#centre = this.#centre.map((at, axis) => clamp(at - pixels[axis] / this.#scale, -180, 180));
    this.#redraw();
  }

  #fit(points, leastDegrees = 4) {
    if (!points.length) return this.#redraw();
    const ranges = [0, 1].map((axis) =>
      [Math.min, Math.max].map((pick) => points.reduce((most, at) => pick(most, at[axis]), points[0][axis])),
    );
    const scales = ranges.map(([low, high], axis) => this.#size[axis] / Math.max(high - low, leastDegrees));
    this.#centre = ranges.map(([low, high]) => (low + high) / 2);
    this.#scale = clamp(0.8 * Math.min(...scales), LEAST_SCALE, MOST_SCALE);
    this.#redraw();
  }

  #projection() {
    const [[width, height], [left, top], scale] = [this.#size, this.#centre, this.#scale];
    return ([x, y]) => [width / 2 + (x - left) * scale, height / 2 + (y - top) * scale];
  }

  /** A place wins over the lines that end at it. */
  #markAt(pixel) {
    const project = this.#projection();
    return this.#marks
      .map((mark) => ({ ...mark, away: distance(pixel, mark.at.map(project)) }))
      .filter(({ away }) => away < REACH)
      .sort((one, other) => one.at.length - other.at.length || one.away - other.away)[0];
  }

  #redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const [width, height] = this.#size;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = this.#canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const project = this.#projection();
    const isInView = ([x, y]) => x > 0 && x < width && y > 0 && y < height;
    const named = [];
    const size = clamp(this.#scale / 4, 1.5, 3);
    pen.fillStyle = LAND;
    for (const town of this.#towns) {
      const at = project(town.at);
      if (!isInView(at)) continue;
      pen.fillRect(at[0] - size / 2, at[1] - size / 2, size, size);
      if (town.name && named.length < MOST_LABELS) named.push([town.name, at, LABEL]);
    }
    const own = [];
    const chosen = this.#marks.filter(({ feature }) => feature === this.#chosen);
    const linesLast = this.#marks.toReversed().sort((one, other) => one.at.length - other.at.length);
    for (const { feature, at } of [...linesLast, ...chosen]) {
      const [from, to] = at.map(project);
      const colour = feature === this.#chosen ? CHOSEN : to ? ROUTE : COLOURS.Place;
      Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 1.5 });
      if (to) arrow(pen, from, to);
      else if (isInView(from)) {
        pen.beginPath();
        pen.arc(...from, 3 + Math.log(feature.properties.documents), 0, 2 * Math.PI);
        if (feature.geometry.type === "Point") {
          pen.fill();
          Object.assign(pen, { strokeStyle: "#fff", lineWidth: 0.5 });
        }
        pen.stroke();
        own.push([feature.properties.name, from, INK]);
      }
    }
    label(pen, [...own.slice(-MOST_LABELS).reverse(), ...named]);
  }
}

function arrow(pen, from, [x, y]) {
  const angle = Math.atan2(y - from[1], x - from[0]);
  const back = (length, turn) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(x, y);
  pen.stroke();
  pen.beginPath();
  for (const corner of [back(4, 0), back(16, 0.3), back(16, -0.3)]) pen.lineTo(...corner);
  pen.fill();
}

/** The earlier ones have the room first. */
function label(pen, labels) {
  const taken = [];
  Object.assign(pen, { font: "12px system-ui, sans-serif", strokeStyle: "#fff", lineWidth: 3 });
  for (const [name, [x, y], colour] of labels) {
    const end = x + 16 + pen.measureText(name).width;
    if (taken.some((box) => x < box.end && box.x < end && Math.abs(y - box.y) < 16)) continue;
    taken.push({ x, y, end });
    pen.fillStyle = colour;
    pen.strokeText(name, x + 8, y + 4);
    pen.fillText(name, x + 8, y + 4);
  }
}
