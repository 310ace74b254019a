"""Reads back the exports that Python and Graphviz can read, and compares each with the JSON.

usage: check_files.py SCHEMA FOLDER
"""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jsonschema
from PIL import Image
from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.io import PDDLReader

Plan = dict[str, Any]
SVG = "{http://www.w3.org/2000/svg}"


def read(path: Path) -> str:
    return path.read_bytes().decode("utf-8")


def squeezed(text: str) -> str:
    return " ".join(text.split())


def check_json(plan: Plan, schema: Plan) -> None:
    jsonschema.Draft202012Validator.check_schema(schema)
    jsonschema.validate(plan, schema)
    assert plan["sequence"], "a plan with no steps tests nothing"
    for table in ("steps", "quests", "characters", "lines", "fields"):
        ids = [record["id"] for record in plan[table]]
        assert len(set(ids)) == len(ids), f"{table} repeats an id"


def check_ron(plan: Plan, folder: Path) -> None:
    assert json.loads(read(folder / "ron.json")) == plan


def check_text(plan: Plan, folder: Path) -> None:
    text = squeezed(read(folder / "plan.text"))
    sentences = {step["id"]: squeezed(step["text"]) for step in plan["steps"]}
    for number, step in enumerate(plan["sequence"], 1):
        assert f" {number}. {sentences[step]}" in text, step


def check_csv(plan: Plan, folder: Path) -> None:
    header, *rows = csv.reader(io.StringIO(read(folder / "plan.csv"), newline=""), strict=True)
    assert header[:2] == ["key", "en"], header
    assert not [cell for row in rows for cell in row if re.match(r"\s*[=+@-]", cell)], "a cell would run as a formula"
    lines = [(key, re.sub(r"^'(?=['\s]*[=+@-])", "", text)) for key, text, *_ in rows]
    assert lines == [(line["id"], line["text"]) for line in plan["lines"]]


def check_svg(plan: Plan, folder: Path) -> None:
    picture = ElementTree.parse(folder / "plan.svg").getroot()
    assert picture.get("viewBox")
    drawn = {group.get("data-step") for group in picture.iter(f"{SVG}g")}
    assert {step["id"] for step in plan["steps"]} <= drawn


def check_png(_plan: Plan, folder: Path) -> None:
    with Image.open(folder / "plan.png") as picture:
        assert picture.format == "PNG"
        assert picture.convert("L").entropy() > 0.1, "the picture is blank"


def check_dot(plan: Plan, folder: Path) -> None:
    drawn = subprocess.run(["dot", "-Tsvg", folder / "plan.dot"], check=True, capture_output=True).stdout
    groups = list(ElementTree.fromstring(drawn).iter(f"{SVG}g"))
    nodes = [group for group in groups if group.get("class") == "node"]
    labels = [squeezed(" ".join(line.text or "" for line in node.iter(f"{SVG}text"))).rstrip(".") for node in nodes]
    assert sorted(labels) == sorted(["Ending", *(squeezed(step["text"]).rstrip(".") for step in plan["steps"])])
    assert any(group.get("class") == "edge" for group in groups)


def check_pddl(plan: Plan, folder: Path) -> None:
    reader = PDDLReader()
    problem = reader.parse_problem(str(folder / "plan.pddl-domain"), str(folder / "plan.pddl-problem"))
    steps = reader.parse_plan(problem, str(folder / "plan.plan"))
    assert len(steps.actions) >= len(plan["sequence"])
    verdict = SequentialPlanValidator().validate(problem, steps)
    assert verdict.status == ValidationResultStatus.VALID, verdict


def main(schema: Path, folder: Path) -> None:
    plan = json.loads(read(folder / "plan.json"))
    check_json(plan, json.loads(read(schema)))
    print("ok json")
    for check in (check_ron, check_text, check_csv, check_svg, check_png, check_dot, check_pddl):
        check(plan, folder)
        print("ok", check.__name__.removeprefix("check_"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
