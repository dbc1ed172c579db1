"""The versions of what is installed."""

import platform
from functools import cache
from importlib import metadata
from pathlib import Path

from harness.core.seeds import digest

DISTRIBUTION = "community-harness"
_LIBRARIES = ("numpy", "scipy", "numba", "igraph", "leidenalg", "infomap", "networkx")
_owners = cache(metadata.packages_distributions)


@cache
def distribution_of(module: str) -> metadata.Distribution | None:
    package = module.partition(".")[0]
    try:
        return metadata.distribution(package)
    except metadata.PackageNotFoundError:  # as for sklearn, which scikit-learn installs
        return next((metadata.distribution(name) for name in _owners().get(package, ())), None)


@cache
def version_of(module: str) -> str:
    distribution = distribution_of(module)
    return distribution.version if distribution else "unknown"


@cache
def source_digest() -> str:
    """Tells two copies of this package apart even where their version is the same."""
    package = Path(__file__).parents[1]
    layers = (folder for folder in package.iterdir() if (folder / "__init__.py").exists())
    files = sorted(path for folder in layers for path in folder.rglob("[!.]*.*") if path.suffix != ".pyc")
    return digest(*(path.read_bytes() for path in files))


@cache
def installed_versions() -> dict[str, str]:
    """Everything that can decide an answer."""
    own = {"harness": version_of(DISTRIBUTION), "python": platform.python_version()}
    return own | {name: version_of(name) for name in _LIBRARIES}
