"""The short cut for edges that are all alike must give what the XML parser gives for the whole file."""

from unittest.mock import patch

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.core.errors import InputError
from harness.formats.graphs import read_graph, xml_graphs
from harness.formats.graphs.records import Reading

NAMES = ["a", "b c", "7", "é", "x&amp;y", " d"]
GRAPHML = (
    '<graphml><key id="w" for="edge" attr.name="weight"><default>4</default></key>\n<graph>',
    "</graph></graphml>",
)
GEXF = (
    '<gexf><graph><attributes class="edge"><attribute id="0" title="weight"/></attributes>\n',
    "</graph></gexf>",
)
SHAPES = [
    (GRAPHML, '<edge source="{}" target="{}"/>'),
    (GRAPHML, '<edge target="{}" source="{}" directed="true">\n <data key="w">{}</data>\n</edge>'),
    (GRAPHML, '<edge source="{}" target="{}"><data key="w">{}</data><data key="w">2</data></edge>'),
    (GEXF, '<edge id="1" source="{}" target="{}" weight="{}" type="directed" />'),
    (GEXF, '<edge source="{}" target="{}"><attvalues><attvalue for="0" value="{}"/></attvalues></edge>'),
    (GEXF, '<edge source="{}" target="{}"><attvalues><attvalue id="0" value="{}"/></attvalues></edge>'),
]
AROUND = [("", ""), ("<!--", "-->"), ("", "<edge target='a' source='7'/>"), ("</graph><graph>", "")]


def outcome(data):
    try:
        graph = xml_graphs.parse_xml_graph(data, Reading(directed=True)).graph(Reading(directed=True))
    except InputError as error:
        return str(error)
    return graph.digest, graph.names, graph.notes


@settings(max_examples=150)
@given(st.data(), st.sampled_from(SHAPES), st.sampled_from(AROUND[:1] * 4 + AROUND), st.booleans())
def test_any_file_reads_the_same_without_it(data, shape, around, is_odd):
    (head, foot), edge = shape
    end = st.sampled_from([*NAMES, "unknown"] if is_odd else NAMES[:3])
    weight = st.sampled_from(["2", "0.5", "0", "-1", *["", " 3", "&#51;", "<"] * is_odd])
    edges = [edge.format(*values) for values in data.draw(st.lists(st.tuples(end, end, weight), max_size=5))]
    nodes = [f'<node id="{name}"/>' for name in NAMES]
    document = "\n".join([head, *nodes, around[0], *edges, around[1], foot]).encode()
    with patch.object(xml_graphs, "alike_edges", lambda _: None):
        expected = outcome(document)
    assert outcome(document) == expected


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf])
def test_the_parser_sees_one_edge_of_a_file_that_a_program_wrote(write, tmp_path):
    write(nx.les_miserables_graph(), tmp_path / "graph.xml")
    with patch.object(xml_graphs, "Document", wraps=xml_graphs.Document) as parser:
        graph = read_graph(tmp_path / "graph.xml")
    assert (graph.n_edges, graph.weights.sum()) == (254, 820)
    assert [call.args[0].count(b"<edge ") for call in parser.call_args_list] == [1]
