"""A Tk application, with a marker to drag and buttons that fly."""

import tkinter as tk

from xgis_py.tk import MapWidget

PLACES = {"Lisbon": (-9.14, 38.72), "Nairobi": (36.82, -1.29), "Tokyo": (139.69, 35.69)}

root = tk.Tk()
root.title("xgis in Tk")
widget, where = (
    MapWidget(root, center=PLACES["Lisbon"], zoom=4, size=(720, 480)),
    tk.Label(root, text="Drag the pin"),
)
m = widget.map
marker = m.add_marker(PLACES["Lisbon"], draggable=True)
m.on("drag", lambda event: where.configure(text="{:.3f}, {:.3f}".format(*event.lonlat)))


def go(place):
    marker.position = place
    m.fly_to(center=place, zoom=4)


widget.pack(fill="both", expand=True)
where.pack(side="right", padx=8)
for name, place in PLACES.items():
    tk.Button(root, text=name, command=lambda place=place: go(place)).pack(side="left")
root.mainloop()
