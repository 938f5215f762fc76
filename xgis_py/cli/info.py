"""`xgis info`."""

import platform

import click

from xgis_py.paths import cache_folder


@click.command()
def info() -> None:
    """Show the versions, cache folder, GPU adapter and back end in use."""
    from importlib.metadata import version

    _show("xgis", version("xgis-py"))
    _show("python", f"{platform.python_version()} on {platform.platform()}")
    for package in ("wgpu", "numba", "numpy"):
        _show(package, version(package))
    _show("cache folder", cache_folder())

    from xgis_py.gpu.device import shared_gpu

    gpu = shared_gpu()
    _show("adapter", f"{gpu.info['device']} ({'software' if gpu.is_software else gpu.info['adapter_type']})")
    _show("back end", gpu.info["backend_type"])
    _show("driver", gpu.info["description"])
    _show("largest image", f"{gpu.limits['max-texture-dimension-2d']} pixels a side")


def _show(name: str, value: object) -> None:
    click.echo(f"{name:<14}{value}")
