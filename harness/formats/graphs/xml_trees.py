"""XML as a tree of tags, straight from expat, which lets us refuse entities."""

from xml.etree.ElementTree import Element as Tag
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat

from harness.core.errors import InputError


class Document:
    """Tags have the names that the file gives them, less the root's prefix; namespaces play no part."""

    def __init__(self, data: bytes) -> None:
        self.data, self.root = data, _parse(data)
        if prefix := self.root.tag.rpartition(":")[0]:
            for tag in self.root.iter():
                tag.tag = tag.tag.removeprefix(f"{prefix}:")

    def line(self, tag: Tag) -> int:
        """Found by reading the file again, since to note each tag's line would slow every reading."""
        parser = expat.ParserCreate()
        lines = []
        parser.StartElementHandler = lambda *_: lines.append(parser.CurrentLineNumber)
        parser.Parse(self.data, True)
        return next(line for line, each in zip(lines, self.root.iter(), strict=True) if each is tag)


def _parse(data: bytes) -> Tag:
    parser, builder = expat.ParserCreate(), TreeBuilder()

    def refuse(name: str, *_: object) -> None:
        cause = f"the DOCTYPE declares {name!r}, which could expand without bound; write its text in place"
        raise InputError(cause, line=parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(data, True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are for its encoding
        raise InputError(f"this is not valid XML: {error}", line=parser.CurrentLineNumber) from None
    return builder.close()


def own_text(tag: Tag) -> str:
    """What stands directly inside the tag, before, between and after its children."""
    return "".join([tag.text or "", *[child.tail or "" for child in tag]]).strip()
