"""`xgis validate`."""

import contextlib

import click

from xgis_py.cli.network import network_options


@click.command()
@click.argument("style")
@network_options
def validate(style: str, timeout: float, headers: dict[str, dict[str, str]]) -> None:
    """Check STYLE, a path or URL. Prints each problem with its JSON path; errors make the status 1."""
    from xgis_py.sources.fetch import Fetcher
    from xgis_py.sources.urls import redact, resolve
    from xgis_py.style import validation
    from xgis_py.style.checks.unsupported import unsupported

    with contextlib.closing(Fetcher(timeout, headers=headers)) as fetcher:
        document = fetcher.json(resolve(style, None))
    problems = [*validation.validate(document), *unsupported(document)]
    for path, message, severity in problems:
        click.echo(f"{severity}: {path}: {message}" if path else f"{severity}: {message}")
    if any(problem.severity == "error" for problem in problems):
        raise SystemExit(1)
    click.echo(f"{redact(style)} is valid")
