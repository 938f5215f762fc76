from xgis_py.cli import main

main(prog_name="xgis")
