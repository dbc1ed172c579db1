import pytest


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Saves text or bytes under a name, and gives the path."""
    folder = tmp_path_factory.mktemp("files")

    def save(content, name="graph.txt"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


@pytest.fixture(scope="session")
def edges_of():
    """A graph's edges under their names, each with its weight."""

    def describe(graph):
        pairs = (tuple(sorted((graph.names[a], graph.names[b]))) for a, b in graph.edges.tolist())
        return dict(zip(pairs, graph.edge_weights.tolist(), strict=True))

    return describe
