import jsonschema
import pytest
import yaml

from harness.config import algorithm_entries, benchmark_entries, load
from harness.config.schema import config_schema
from harness.config.sources import shipped_configs
from harness.core.shipped import shipped_folder


@pytest.fixture(scope="module")
def schema():
    return config_schema()


def test_it_offers_exactly_the_keys_that_the_loader_takes(schema):
    top = schema["properties"]
    assert set(top) == set(load.KEYS)
    assert set(top["algorithms"]["patternProperties"][""]["properties"]) == set(algorithm_entries.KEYS)
    assert set(top["benchmarks"]["patternProperties"][""]["properties"]) == set(benchmark_entries.KEYS)


def test_it_accepts_every_shipped_config_and_marks_mistakes(schema):
    validator = jsonschema.Draft7Validator(schema)
    for path in (*shipped_configs().values(), *shipped_folder("examples").glob("*.yaml")):
        validator.validate(yaml.safe_load(path.read_bytes()))
    for mistake in (
        "replicate: 3",
        "benchmarks: {lfr: {params: {nodse: 3}}}",
        "benchmarks: {mine: {use: lfr, params: {mu: 2}}}",
        "algorithms: {scluster: {params: {tree: oak}}}",
    ):
        assert not validator.is_valid(yaml.safe_load(mistake)), mistake
