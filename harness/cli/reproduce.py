"""The verb that redraws the published figures."""

from typing import Annotated

import typer
from typer import Argument, Option

from harness.cli.experiment import RESULTS, Dask, Jobs, Out, Overrides
from harness.cli.printing import say

FIGURES = "jerarca, timings, 3.1 to 3.5, 4.1 to 4.4, beyond, sbm, karate, examples, nips, modularity"


def reproduce(
    figures: Annotated[
        list[str] | None, Argument(metavar="[FIGURE]...", help=f"Any of {FIGURES}. All by default.")
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Fewer levels and replicates, and at most 1,000 generated nodes.")
    ] = False,
    jobs: Jobs = None,
    out: Out = RESULTS,
    overrides: Overrides = None,
    retry: Annotated[bool, Option("--retry", help="Compute failed runs again.")] = False,
    dask: Dask = None,
) -> None:
    """Redraw the published figures from scratch, and test each claim."""
    from harness.thesis import reproduction
    from harness.thesis.claims.judging import OUTCOMES
    from harness.thesis.tables import four_figures

    done = reproduction.reproduce(
        figures or (), out, jobs, overrides=overrides or (), quick=quick, retry=retry, dask=dask
    )
    for figure, claims in done.claims.fillna({"outcome": "", "published": ""}).groupby("figure", sort=False):
        say(f"\n{figure}")
        for claim in claims.itertuples():
            published = f" (published: {claim.published})" * bool(claim.published)
            found = (
                claim.note if claim.note.startswith("Missing") else four_figures(claim.measured) + published
            )
            say(f"{claim.outcome:6}  {claim.claim}: {found}", indent=2)
    for name, why in done.missing.items():
        say(f"\n{name} is missing: {why}")
    counts = ", ".join(f"{(done.claims['outcome'] == outcome).sum()} {outcome}" for outcome in OUTCOMES)
    say(f"\nClaims:  {done.folder / 'claims.parquet'} ({counts}{'; a quick run' * quick})")
    if done.figures:
        say(f"Figures: {done.figures[0] if len(done.figures) == 1 else done.figures[0].parent}")
    if done.failed:
        say(f"\nSome runs of {', '.join(done.failed)} failed: see their reports. --retry runs them again.")
        raise typer.Exit(1)
