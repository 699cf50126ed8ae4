import json

import pyarrow.parquet as pq
import pytest

import ggzbot


@pytest.mark.parametrize(
    "name",
    [
        "records/tichu-bsw.tch",
        "records/othello.wtb",
        "captures/ggzbot-skat.jsonl",
        "matches/spades-v1.jsonl",
    ],
)
def test_a_record_and_its_training_data_agree(name, root, cli, tmp_path):
    path = root / "fixtures" / name
    cli("export", path, "--out", "data.parquet")
    table = pq.read_table(tmp_path / "data.parquet")
    decisions = [(record, own) for record in ggzbot.read(path) for own in record.decisions]
    assert len(decisions) == table.num_rows > 0
    for (record, (number, view, action)), row in zip(decisions, table.to_pylist()):
        outcome = record.outcome and [part[view.seat] for part in record.outcome]
        assert row == {
            "file": str(path),
            "game": record.number,
            "decision": number,
            "seat": view.seat,
            "player": record.players[view.seat],
            "rules": row["rules"],
            "view": row["view"],
            "observation": view.observation.tolist(),
            "legal": view.legal,
            "legal_ids": view.mask.nonzero()[0].tolist(),
            "action": action,
            "action_ids": view.ids(action),
            **dict(zip(["points", "lead", "result"], outcome or [None] * 3)),
        }
        assert [json.loads(row["view"]), json.loads(row["rules"])] == [view.to_dict(), view.rules]
    legend = json.loads(table.schema.metadata[b"ggzbot"])
    assert legend["actions"] == ggzbot.Game(legend["game"]).actions


def test_new_training_data_are_like_the_stored_sample(root, cli, tmp_path):
    cli("selfplay", "skat", "rules", "--games", 2, "--seed", 1, "--out", "new.parquet")
    stored = pq.read_table(root / "fixtures/datasets/skat-v1.parquet")
    assert pq.read_table(tmp_path / "new.parquet").equals(stored, check_metadata=True)


def test_the_games_after_a_damaged_one_come_before_its_error(tmp_path):
    path, numbers = tmp_path / "match.jsonl", []
    ggzbot.match("skat", ["rules", "random"], games=6, seed=1, out=path)
    path.write_text(path.read_text().replace('{"game":3,', '{"game":3;'))
    with pytest.raises(ValueError, match="line 4"):
        numbers.extend(record.number for record in ggzbot.read(path))
    assert numbers == [1, 2, 4, 5, 6]
