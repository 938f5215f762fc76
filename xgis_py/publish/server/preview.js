// A small slippy map over the server's own tiles. Names and credits are only ever set as text.

const TILE = 256;
const RATIO = devicePixelRatio > 1.25 ? "@2x" : "";
const element = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const map = element("map");
const styles = await (await fetch(`rendered.json${location.search}`)).json();
const tiles = new Map(); // The <img> of each "z/x/y" on the page, where x may be in a copy of the world.
const view = { x: 0.5, y: 0.5, zoom: 1 }; // The centre, where the world runs from 0 to 1.
let style;

const root = () => `styles/${encodeURIComponent(style.id)}`;
const worldSize = () => TILE * 2 ** view.zoom;

function draw() {
  const { clientWidth: width, clientHeight: height } = map;
  const left = Math.round(view.x * worldSize() - width / 2);
  const top = Math.round(view.y * worldSize() - height / 2);
  const wanted = new Set();
  for (let y = Math.max(Math.floor(top / TILE), 0); y * TILE < Math.min(top + height, worldSize()); y++) {
    for (let x = Math.floor(left / TILE); x * TILE < left + width; x++) {
      wanted.add(tiles.get(`${view.zoom}/${x}/${y}`) ?? addTile(view.zoom, x, y));
    }
  }
  // Tiles of other zooms stand in, scaled, until these have come.
  const loading = [...wanted].some((image) => !image.complete);
  for (const [key, image] of tiles) {
    const [z, x, y] = key.split("/").map(Number);
    if (!wanted.has(image) && !(loading && image.complete && z !== view.zoom && Math.abs(z - view.zoom) < 4)) {
      dropTile(key);
      continue;
    }
    const side = worldSize() / 2 ** z;
    image.style.cssText = `left:${x * side - left}px; top:${y * side - top}px; width:${side}px; height:${side}px`;
    image.style.zIndex = Number(z === view.zoom);
  }
  const lon = ((((view.x % 1) + 1) % 1) * 360 - 180).toFixed(5);
  const lat = ((Math.atan(Math.sinh((1 - 2 * view.y) * Math.PI)) * 180) / Math.PI).toFixed(5);
  element("static").href = `${root()}/static/${lon},${lat},${view.zoom}/800x600${RATIO}.png${location.search}`;
}

function addTile(z, x, y) {
  const image = new Image();
  image.alt = "";
  image.onload = image.onerror = draw;
  image.src = `${root()}/${z}/${x & (2 ** z - 1)}/${y}${RATIO}.png${location.search}`;
  tiles.set(`${z}/${x}/${y}`, map.appendChild(image));
  return image;
}

function dropTile(key) {
  const image = tiles.get(key);
  image.onload = image.onerror = null;
  image.removeAttribute("src"); // This hangs up, so that the server does not draw it.
  image.remove();
  tiles.delete(key);
}

function pan(right, down) {
  view.x += right / worldSize();
  view.y = clamp(view.y + down / worldSize(), 0, 1);
  draw();
}

// The place under the pointer stays there.
function zoomBy(steps, pointer) {
  const zoom = clamp(view.zoom + steps, style.minzoom, style.maxzoom);
  const growth = 2 ** (zoom - view.zoom) - 1;
  const right = pointer ? pointer.clientX - map.clientWidth / 2 : 0;
  const down = pointer ? pointer.clientY - map.clientHeight / 2 : 0;
  view.zoom = zoom;
  pan(right * growth, down * growth);
}

function show(chosen) {
  style = chosen;
  [...tiles.keys()].forEach(dropTile);
  document.title = `${style.name} · xgis`;
  element("template").textContent = style.tiles[0];
  element("tilejson").href = `${root()}.json${location.search}`;
  // Credits may hold markup. A parsed document runs and loads nothing.
  element("credit").textContent = new DOMParser().parseFromString(style.attribution, "text/html").body.textContent;
  draw();
}

let grip = null;
let wheeled = 0;
map.onpointerdown = (event) => {
  map.setPointerCapture(event.pointerId);
  grip = event;
};
map.onpointermove = (event) => {
  if (grip?.pointerId !== event.pointerId) return;
  pan(grip.clientX - event.clientX, grip.clientY - event.clientY);
  grip = event;
};
map.onpointerup = map.onpointercancel = () => (grip = null);
map.ondblclick = (event) => zoomBy(event.shiftKey ? -1 : 1, event);
map.onwheel = (event) => {
  event.preventDefault();
  wheeled += event.deltaMode ? event.deltaY * 40 : event.deltaY;
  if (Math.abs(wheeled) < 80) return;
  zoomBy(-Math.sign(wheeled), event);
  wheeled = 0;
};
map.onkeydown = ({ key }) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  const steps = { "+": 1, "=": 1, "-": -1 }[key];
  if (step) pan(100 * step[0], 100 * step[1]);
  if (steps) zoomBy(steps);
};
element("in").onclick = () => zoomBy(1);
element("out").onclick = () => zoomBy(-1);
element("styles").append(...styles.map(({ id, name }) => new Option(name === id ? id : `${name} (${id})`)));
element("styles").onchange = ({ target }) => show(styles[target.selectedIndex]);
onresize = draw;

const [lon, lat, zoom] = styles[0].center;
view.x = lon / 360 + 0.5;
view.y = clamp(0.5 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / (2 * Math.PI), 0, 1);
view.zoom = Math.min(zoom + 1, styles[0].maxzoom); // A style's zoom counts 512-pixel tiles.
show(styles[0]);
