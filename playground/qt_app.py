"""A Qt application: tick layers on and off, point at a country to light it, and click to read about it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QMainWindow, QSplitter

from xgis_py.qt import MapWidget

app = QApplication([])
window, layers = QMainWindow(windowTitle="xgis in Qt"), QListWidget()
widget = MapWidget(center=(12, 48), zoom=3.3, size=(720, 520))
m = widget.map
m.scale_bar = "metric"
m.add_layer(
    {
        "id": "lit",
        "type": "fill",
        "source": "world",
        "source-layer": "countries",
        "paint": {
            "fill-color": "#f80",
            "fill-opacity": ["case", ["==", ["get", "name"], ["global-state", "lit"]], 0.4, 0],
        },
    },
    before="rivers",
)
m.set_global_state_property("lit", "")


def light(event):
    countries = (it for it in event.features if it["layer"]["id"] == "countries")
    m.set_global_state_property("lit", next((it["properties"]["name"] for it in countries), ""))


def describe(event):
    if event.lonlat:
        names = dict.fromkeys(it["properties"].get("name") for it in event.features)
        window.statusBar().showMessage(
            "{:.2f}, {:.2f}: ".format(*event.lonlat) + ", ".join(filter(None, names))
        )


def toggle(item):
    m.set_layout_property(item.text(), "visibility", "visible" if item.checkState() == Qt.Checked else "none")


for id in reversed(m.layers):
    QListWidgetItem(id, layers).setCheckState(Qt.Checked)
layers.itemChanged.connect(toggle)
widget.hovered.connect(light)
widget.clicked.connect(describe)

window.setCentralWidget(splitter := QSplitter())
splitter.addWidget(layers)
splitter.addWidget(widget)
splitter.setSizes([160, 720])
window.statusBar().showMessage("Click the map")
window.resize(880, 560)
window.show()
app.exec()
