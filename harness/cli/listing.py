"""`harness list`."""

from typing import Annotated

from typer import Argument

from harness.cli.printing import print_table, say


def list_(
    name: Annotated[str | None, Argument(help="One entry, or a kind such as `algorithms`.")] = None,
) -> None:
    """Show what is built in, or one entry's idea, parameters and citation."""
    from harness.api import catalogue

    name = name and name.lower()
    if name is None or name in catalogue.KINDS:
        for kind in [name] if name else catalogue.KINDS:
            print_table((kind.upper(), ""), catalogue.summaries(kind).items())
            say()
        return
    if text := catalogue.text_of(name):
        say(text)
        return
    for component in catalogue.named(name):
        say(f"{component.name} ({component.kind})\n\n{component.doc}\n")
        if rows := catalogue.parameter_rows(component):
            print_table(("parameter", "default", "meaning"), rows)
            say()
        for title, text in catalogue.particulars(component):
            say(f"{title}: {text}")
        say()


def schema() -> None:
    """Print a JSON Schema of configs, for completion in an editor."""
    import json

    from harness.config.schema import config_schema

    say(json.dumps(config_schema(), indent=1))
