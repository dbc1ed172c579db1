import json

from tests.revisions import RECORD, current


def test_no_code_changes_without_a_thought_for_its_revision():
    recorded = json.loads(RECORD.read_text())
    changed = [name for name, state in current().items() if recorded.get(name, state) != state]
    assert not changed, (
        "If their answers can differ now, raise their revisions, so that stored ones are redone. "
        "Then run `python -m tests.revisions`."
    )
