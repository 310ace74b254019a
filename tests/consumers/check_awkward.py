"""The other checks trust the JSON. This one compares it, and an adaptation's report, with what awkward.ron says.

usage: check_awkward.py FOLDER ADAPTED_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

AWKWARD = "A \" ' \\ / // < > & # { } [ ] | * -> :: = ; %% é 鍛"


def load(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "plan.json").read_bytes())


def lines_of(folder: Path) -> dict[str, tuple[str, str]]:
    return {line["id"]: (line["speaker"], line["text"]) for line in load(folder)["lines"]}


def check_records(folder: Path) -> None:
    plan, lines = load(folder), lines_of(folder)
    assert lines["step.end.text"] == ("", AWKWARD + ".")
    assert lines["step.end.line.l1"] == ("hero", AWKWARD)
    assert lines["step.s3.line.l1"] == ("smith", "Done: take it, the hero.")
    assert lines["quest.forge.journal"] == ("", "First line\n:: second line\r\n=== third line")
    assert {step["id"] for step in plan["steps"] if step["choice"]} == {"end", "鍛 2", "s5"}
    assert {quest["id"]: len(quest["steps"]) for quest in plan["quests"]} == {"forge": 3, "greeting": 1}
    assert {character["id"]: character["player"] for character in plan["characters"]} == {"hero": True, "smith": False}
    assert {(field["owner_kind"], field["owner"], field["key"], field["value"]) for field in plan["fields"]} == {
        ("storyline", "main", "act", "I"),
        ("quest", "forge", "xp", "250"),
        ("step", "鍛 2", "marker", "mine/entrance"),
        ("object", "smith", "voice actor", '=A1, "B"'),
        ("type", "item", "icon", "ui/item.png"),
    }


def check_adaptation(folder: Path, adapted: Path) -> None:
    before, after = lines_of(folder), lines_of(adapted)
    cut = {"quest.greeting.objective", "step.s5.line.l1"}
    assert before.keys() - after.keys() == cut | {"quest.greeting.text", "step.s5.text"}
    assert after.items() <= before.items(), "a kept line has a new key"
    obsolete = (adapted / "plan.report").read_text("utf-8").split("## Obsolete lines")[1].split("\n## ")[0]
    assert {item.split("**")[1] for item in obsolete.strip().splitlines()} == cut


def main(folder: Path, adapted: Path) -> None:
    check_records(folder)
    check_adaptation(folder, adapted)
    print("ok awkward text, lasting keys and report")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
