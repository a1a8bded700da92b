import gzip
import json
from itertools import islice

from triplemill.models.datasets.labelled import read_rows
from triplemill.models.linking.train import READINGS
from triplemill.models.scoring.linking import TUNING_SETS


def test_a_linking_head_can_be_trained_and_scored(cli, data_folder, tmp_path):
    """On a slice of the data, with a KB of what that slice names."""
    source, folder = data_folder / "linking", tmp_path / "slice" / "linking"
    folder.mkdir(parents=True)

    def copy(name, keep=lambda _: True, count=None):
        rows = list(islice(filter(keep, read_rows(source / f"{name}.jsonl.gz")), count))
        (folder / f"{name}.jsonl.gz").write_bytes(
            gzip.compress("\n".join(map(json.dumps, rows)).encode())
        )
        return rows

    texts = [
        row
        for name in (*READINGS, *TUNING_SETS)
        for row in copy(
            name, count=1 if name.startswith("gum") else 150 if name == "trex.train" else 40
        )
    ]
    named = {mention["qid"] for row in texts for mention in row["mentions"]}
    copy("kb.entities", lambda row: row["qid"] in named)
    copy("kb.triples", count=2000)
    trained = cli("train", "slice", "--output", "own", "--head", "linking", "--epochs", "4")
    assert trained.returncode == 0, trained.stderr
    scored = cli("evaluate", "slice", "--linking", "--tuning", TRIPLEMILL_HEADS="own")
    figures = json.loads(scored.stdout)["trex.dev"]
    assert figures["triaffine"]["link_f1"] > 75
    assert 0 < figures["typing"]["typing_f1"] < 65
