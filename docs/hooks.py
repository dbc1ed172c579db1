"""For mkdocs: writes the catalogue from the code, and brings the published figures into the site."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

from harness.api import catalogue
from harness.plugins.code import CATALOGUES

PUBLISHED = Path(__file__).parents[1] / "results" / "published"


def on_files(files: Any, config: Any) -> Any:
    for path in filter(Path.is_file, PUBLISHED.rglob("*")):
        if path.suffix != ".md":
            name = f"published/{path.relative_to(PUBLISHED).as_posix()}"
            files.append(File.generated(config, name, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    if page.file.src_uri == "catalogue.md":
        markdown += "\n".join(_catalogue())
    return markdown.replace("](../results/published/", "](published/")


def _catalogue() -> Iterator[str]:
    for kind, components in CATALOGUES.items():
        yield f"\n## {kind.title()}s\n"
        for name, component in components.items():
            yield f"### `{name}`\n\n{escape(component.doc, quote=False)}\n"
            if rows := catalogue.parameter_rows(component):
                yield "| Parameter | Default | Meaning |\n|---|---|---|"
                yield from (f"| `{key}` | {default} | {escape(meaning)} |" for key, default, meaning in rows)
            yield "\n" + "".join(
                f"- **{title}:** {text}\n" for title, text in catalogue.particulars(component)
            )
    for kind in ("datasets", "configs"):
        yield f"\n## {kind.title()}\n\n| Name | What it is |\n|---|---|"
        yield from (f"| `{name}` | {text} |" for name, text in catalogue.summaries(kind).items())
