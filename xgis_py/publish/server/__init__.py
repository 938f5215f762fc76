"""`xgis serve`: rendered tiles and static pictures over HTTP, at tileserver-gl's URLs.

app.py answers a request. orders.py reads what it asks for, desk.py finds that in the cache or queues it, and
easel.py draws it.
"""
