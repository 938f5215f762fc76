"""The shaders, installed as `xgis_py.wgsl`."""
