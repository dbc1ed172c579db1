import csv
import gzip
import io
import zipfile

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.io

from harness.core.errors import InputError
from harness.formats import sources
from harness.formats.graphs import read_graph

EDGES = {("Ana Ruiz", "Cé & <co>"): 1.5, ("Bo", "Cé & <co>"): 2}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def sample():
    graph = nx.Graph((*pair, {"weight": float(weight)}) for pair, weight in EDGES.items())
    graph.add_node("alone")
    return graph


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek])
def test_what_networkx_writes_is_known_by_content_even_packed(write, saved, edges_of):
    path = saved("", "no_suffix")
    write(sample(), path)
    data = path.read_bytes()
    for content in (
        data,
        b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        gzip.compress(data),
        zipped({"g": data}),
    ):
        graph = read_graph(saved(content, "no_suffix"))
        assert (edges_of(graph), graph.names) == (EDGES, tuple(sample()))


@pytest.mark.parametrize("kind", ["gml", "graphml"])
def test_what_igraph_writes(kind, saved, edges_of):
    path = saved("", f"graph.{kind}")
    edges = [(*pair, weight) for pair, weight in EDGES.items()]
    igraph.Graph.TupleList(edges, weights=True, directed=True).write(str(path), kind)
    graph = read_graph(path)
    assert edges_of(graph) == EDGES
    assert graph.notes[-1].startswith("directions dropped")


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_what_scipy_writes(dense, symmetry, saved, edges_of):
    path, matrix = saved("", "graph.mtx"), nx.to_scipy_sparse_array(sample())
    scipy.io.mmwrite(path, matrix.toarray() if dense else matrix, symmetry=symmetry)
    graph = read_graph(path)
    assert (edges_of(graph), graph.n_nodes) == ({(1, 2): 1.5, (2, 3): 2}, 4)


@pytest.mark.parametrize(
    ("name", "text", "edges", "n_nodes"),
    [
        ("a.graph", "% note\n4 2\n2\n1 4\n\n2\n", {(1, 2): 1, (2, 4): 1}, 4),
        ("a.metis", "3 1 011 2\n5 5 2 7\n5 5 1 7\n5 5\n", {(1, 2): 7}, 3),
        ("a.net", "*Vertices 3\n*Edges\n1 2 2.5 c Red\n2 3 c Blue\n*Arcs\n", {(1, 2): 2.5, (2, 3): 1}, 3),
        ("a.net", "*vertices 3\n*matrix\n0 2 0\n2 0 0\n0 0 0\n", {(1, 2): 2}, 3),
        ("a.net", "*Vertices 3 1\n*Matrix\n0 4\n", {(1, 3): 4}, 3),
        ("a.paj", "*Vertices 2\n*Edgeslist\n1 2\n*Partition p\n*Vertices 2\n1\n1\n", {(1, 2): 1}, 2),
        ("a.net", "1 2\n", {(1, 2): 1}, 2),
        ("a.net", '*Vertices 3\n*Edges\n1 2 l "a b"\n*Edges :2\n2 3 4 l "c"', {(1, 2): 1, (2, 3): 4}, 3),
        ("a.metis", "4 1\n\n% a remark is no node\n4\n\n2\n", {(2, 4): 1}, 4),
        ("a.sif", "a\tpp\t\tb\n", {("a", "b"): 1}, 2),
        ("a.gml", "graph [ node [ id 1 ] node [ id 2 x [ edge [ source 1 target 2 ] ] ] ]", {}, 2),
        ("a.sif", "a pp b c\nd\n", {("a", "b"): 1, ("a", "c"): 1}, 4),
        ("a.SIF", "a 1\tbinds to\tb 2\n", {("a 1", "b 2"): 1}, 2),
        (
            "a.gml",
            'graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] edge [ source 1 target 2 ] ]',
            {(1, 2): 1},
            2,
        ),
    ],
)
def test_each_formats_forms(name, text, edges, n_nodes, saved, edges_of):
    graph = read_graph(saved(text, name))
    assert (edges_of(graph), graph.n_nodes) == (edges, n_nodes)


def test_graphml_defaults_and_declared_encoding(saved, edges_of):
    text = """<?xml version="1.0" encoding="ISO-8859-1"?><graphml>
    <key id="w" for="edge" attr.name="weight"><default>3</default></key>
    <graph><node id="é"/><node id="b"/><edge source="é" target="b"/></graph></graphml>"""
    assert edges_of(read_graph(saved(text.encode("latin-1")))) == {("b", "é"): 3}


MATRIX = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.gml", b'graph [\nnode [ id 1 label "\xe9" ] ]', 2, "UTF-8"),
        ("a.gml", "graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", 3, "already"),
        ("a.gml", "graph [\nnode [ id 1 ]\nedge [ source 1 target 9 ] ]", 3, "no node has that id"),
        ("a.gml", "graph [\nnode [ id 1 ]\n", 2, "ends before"),
        ("a.gml", "graph [ " + "a [ " * 5000, 1, "ends before"),
        (
            "a.graphml",
            '<!DOCTYPE g [\n<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>',
            2,
            "without bound",
        ),
        ("a.gexf", '<!DOCTYPE g [<!ENTITY a SYSTEM "other.txt">]><gexf>&a;</gexf>', 1, "declares 'a'"),
        ("a.graphml", "<graphml>" + "<a>" * 5000, 1, "not valid XML"),
        ("a.graphml", "<graphml>\n<graph>\n</graphml>", 3, "not valid XML"),
        ("a.graphml", "<graphml><graph>\n<hyperedge/></graph></graphml>", 2, "hyperedges"),
        ("a.net", "*Vertices 2\n*Edges\n0 1\n", 3, "no node 0"),
        ("a.net", "*Vertices 99999999999\n*Edges\n", 1, "past the limit"),
        ("a.net", "% x\n*Vertices 2\n1 a\n\n*Edges\n1 2\n*Arcslist\n1 2 0x2\n", 8, "a node's number"),
        ("a.net", "*Vertices 2\n*Edges\n1 2\n1 " + "9" * 30, 4, "a node's number"),
        ("a.gml", "graph [ node [ id 1 ] edge [\nsource 1\ntarget 1 ]\nedge [ source 1 ] ]", 4, "no target"),
        ("a.graph", "2 1 1\n2 5\n% x\n1\n", 4, "a weight after"),
        ("a.graph", "1 2\n2 3\n3 1\n", 3, "edge list"),
        ("a.graph", "3 1\n2\n3\n\n", 2, "does not list"),
        ("a.mtx", MATRIX + "2 3 1\n1 2 1\n", 2, "square"),
        ("a.mtx", MATRIX + "2 2 2\n1 2 1\n", 2, "2 entries"),
        ("a.mtx", MATRIX + "2 2 1\n1 3 1\n", 3, "nodes 1 to 2"),
        ("a.mtx", MATRIX + "2 2 1\n1 2 1,5\n", 3, "1234.5"),
        ("a.graph", "2 1 1\n2 5\n1 6\n", 2, "different weights"),
        (
            "a.gml",
            "graph [ node [ id 1 ]\n" + "edge [ source 1 target 1 ]\n" * 2 + "edge [ source 1 target 2 ] ]",
            4,
            "no node has",
        ),
        (
            "a.graphml",
            '<graphml><graph>\n<node id="a"/>\n<edge source="a" target="b"/></graph></graphml>',
            3,
            "no node has",
        ),
        ("a.json", '{"nodes": [\n}', 2, "not valid JSON"),
        ("a.tar", bytes(257) + b"ustar", None, "unpack it first"),
        ("a.xls", b"\xd0\xcf\x11\xe0", None, "old Excel file"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), None, "workbook cannot be read"),
        ("a.parquet", b"PAR1 and no more", None, "parquet file cannot be read"),
        ("a.sif", "a b\n", 1, "type of interaction"),
        ("a.gz", gzip.compress(b"1 2\n")[:-3], None, "cannot be unpacked"),
        ("a.zip", zipped({"a.csv": "1,2", "b.csv": "1,2"}), None, "'a.csv', 'b.csv'"),
        ("a.zip", zipped({"a.csv": "1,2"}, zipfile.ZIP_BZIP2), None, "deflate"),
        ("a.xlsx", zipped({"[Content_Types].xml": ""}), None, "CSV"),
    ],
    ids=lambda value: str(value)[:20] if not isinstance(value, bytes) else "bytes",
)
def test_bad_files_are_refused_with_the_place(name, text, line, cause, saved):
    path = saved(text, name)
    with pytest.raises(InputError, match=cause) as caught:
        read_graph(path)
    assert (caught.value.path, caught.value.line) == (path, line)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "none.txt", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_graph(path)


def test_the_name_inside_an_archive_gives_the_format(saved):
    members = {"net/a.sif": "a pp b\n", "net/README": "", "__MACOSX/net/._a.sif": "", "about.txt": ""}
    assert read_graph(saved(zipped(members), "a.zip")).names == ("a", "b")
    assert read_graph(saved(gzip.compress(b"a pp b\n"), "a.sif.gz")).names == ("a", "b")


def test_the_limit_on_unpacked_size(saved, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 4000)
    text = b"1 2\n" * 1000
    assert read_graph(saved(gzip.compress(text))).n_edges == 1
    for packed in (gzip.compress(text + b"\n"), gzip.compress(text) * 2, zipped({"a": text + b"\n"})):
        with pytest.raises(InputError, match="limit of 4,000 bytes"):
            read_graph(saved(packed))


def test_other_programs_files_give_the_expected_counts(reference_data):
    folder = reference_data / "formats"
    for row in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        graph = read_graph(folder / row["file"], weighted=False)
        counts = {note.partition(": ")[0]: note.partition(": ")[2] for note in graph.notes}
        loops = int(counts.get("self-loops dropped", 0))
        repeats = ("repeated or reversed edges merged", "edges listed in both directions, counted once")
        records = graph.n_edges + loops + sum(int(counts.get(note, 0)) for note in repeats)
        found = [graph.n_nodes, records, graph.n_edges, loops, np.count_nonzero(graph.degrees == 0)]
        assert [row["file"], *map(str, found)] == list(row.values())
    for name, place in (("LFAT5.mtx", ": the edge 4 – 1"), ("graph1.gml", ":20: ")):
        with pytest.raises(InputError, match=rf"{name}{place}.*'-"):
            read_graph(folder / name)


@pytest.mark.parametrize(
    ("name", "n_nodes", "n_edges", "weighted"),
    [
        ("netscience.gml", 1589, 2742, True),
        ("out.arenas-email", 1133, 5451, False),
        ("PGPgiantcompo.graph", 10680, 24316, False),
        ("as.edges", 23752, 58416, False),
        ("karate.gml", 34, 78, False),
        ("lesmis.gml", 77, 254, True),
        ("football.gml", 115, 613, False),
        ("cyc2008_biogrid.edges.tsv", 1613, 16180, False),
        ("nips2014_2015.edges.tsv", 1843, 3211, True),
    ],
)
def test_real_networks(name, n_nodes, n_edges, weighted, reference_data):
    graph = read_graph(reference_data / "networks" / name)
    assert (graph.n_nodes, graph.n_edges, graph.weighted) == (n_nodes, n_edges, weighted)


def test_a_symmetric_matrix_market_file_may_list_either_triangle(saved, edges_of):
    top = "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n"
    for entries in ("2 1 3\n3 1 0.5\n", "1 2 3\n1 3 0.5\n", "1 2 3\n3 1 0.5"):
        assert edges_of(read_graph(saved(top + entries, "graph.mtx"))) == {(1, 2): 3, (1, 3): 0.5}
