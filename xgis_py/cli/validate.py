"""`xgis validate`."""

import contextlib

import click


@click.command()
@click.argument("style")
def validate(style: str) -> None:
    """Check STYLE, a path or URL. Prints each problem with its JSON path; errors make the status 1."""
    from xgis_py.sources.fetch import Fetcher
    from xgis_py.sources.urls import redact, resolve
    from xgis_py.style import validation

    with contextlib.closing(Fetcher()) as fetcher:
        problems = validation.validate(fetcher.json(resolve(style, None)))
    for path, message, severity in problems:
        click.echo(f"{severity}: {path}: {message}" if path else f"{severity}: {message}")
    if any(problem.severity == "error" for problem in problems):
        raise SystemExit(1)
    click.echo(f"{redact(style)} is valid")
