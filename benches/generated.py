"""Generate a game of any size: `python benches/generated.py QUESTS > world.ron`.

The hero crosses a grid of towns, doing one quest of about ten steps in each. The
storyline `main` is written out finished. It lacks only the quest `extra`, which
starts half-way along and leads to a cave that the hero has not been to.
"""

import argparse
import json
import math
import random
from dataclasses import dataclass

EXTRA_QUEST = "extra"

VOCABULARY = """\
  types: [(name: "person", person: true), (name: "place"), (name: "item"), (name: "monster")],
  predicates: [
    (name: "at", params: ["?who: person", "?where: place"], text: "{who} is at {where}"),
    (name: "road", params: ["?from: place", "?to: place"], text: "a road leads from {from} to {to}"),
    (name: "lives", params: ["?who: person", "?where: place"], text: "{who} lives at {where}"),
    (name: "lurks", params: ["?foe: monster", "?where: place"], text: "{foe} lurks at {where}"),
    (name: "guards", params: ["?foe: monster", "?what: item"], text: "{foe} guards {what}"),
    (name: "wants", params: ["?who: person", "?what: item"], text: "{who} wants {what}"),
    (name: "sought", params: ["?what: item"], text: "the hunt for {what} is on"),
    (name: "dead", params: ["?foe: monster"], text: "{foe} is dead"),
    (name: "asleep", params: ["?foe: monster"], text: "{foe} is asleep"),
    (name: "carried", params: ["?what: item"], text: "{what} is in the pack"),
    (name: "content", params: ["?who: person"], text: "{who} is content"),
  ],
  actions: [
    (name: "go", params: ["?from: place", "?to: place"], needs: ["at(hero, ?from)", "road(?from, ?to)"],
      gives: ["at(hero, ?to)", "not at(hero, ?from)"], text: "{hero} goes to {to}"),
    (name: "ask", params: ["?patron: person", "?what: item", "?town: place"],
      needs: ["at(hero, ?town)", "lives(?patron, ?town)", "wants(?patron, ?what)"], gives: ["sought(?what)"],
      text: "{patron} asks for {what}"),
    (name: "slay", params: ["?foe: monster", "?what: item", "?den: place"],
      needs: ["at(hero, ?den)", "lurks(?foe, ?den)", "guards(?foe, ?what)", "sought(?what)"],
      gives: ["dead(?foe)"], text: "{hero} slays {foe}"),
    (name: "lull", params: ["?foe: monster", "?what: item", "?den: place"],
      needs: ["at(hero, ?den)", "lurks(?foe, ?den)", "guards(?foe, ?what)", "sought(?what)"],
      gives: ["asleep(?foe)"], text: "{hero} sings {foe} to sleep"),
    (name: "loot", params: ["?foe: monster", "?what: item", "?den: place"],
      needs: ["at(hero, ?den)", "lurks(?foe, ?den)", "guards(?foe, ?what)", "dead(?foe)"],
      gives: ["carried(?what)"], text: "{hero} takes {what}"),
    (name: "steal", params: ["?foe: monster", "?what: item", "?den: place"],
      needs: ["at(hero, ?den)", "lurks(?foe, ?den)", "guards(?foe, ?what)", "asleep(?foe)"],
      gives: ["carried(?what)"], text: "{hero} steals {what}"),
    (name: "deliver", params: ["?patron: person", "?what: item", "?town: place"],
      needs: ["at(hero, ?town)", "lives(?patron, ?town)", "wants(?patron, ?what)", "carried(?what)"],
      gives: ["content(?patron)", "not carried(?what)"], text: "{hero} brings {what} to {patron}"),
    (name: "recover", params: ["?patron: person", "?what: item"], abstract: true, gives: ["content(?patron)"],
      text: "{hero} recovers {what} for {patron}"),
  ],"""


@dataclass(frozen=True)
class Recipe:
    """A way past the monster: `subdue` gives `state`, which `take` needs."""

    name: str
    subdue: str
    state: str
    take: str

    def record(self) -> str:
        return f"""(
      name: "{self.name}", for: "recover", cast: ["?town: place", "?foe: monster", "?den: place"],
      plot: (
        steps: [(id: "s1", do: "ask(?patron, ?what, ?town)"), (id: "s2", do: "{self.subdue}(?foe, ?what, ?den)"),
          (id: "s3", do: "{self.take}(?foe, ?what, ?den)"), (id: "s4", do: "deliver(?patron, ?what, ?town)")],
        links: [("s1", "s2", "sought(?what)"), ("s2", "s3", "{self.state}(?foe)"), ("s3", "s4", "carried(?what)"),
          ("s4", "goal", "content(?patron)")],
      ),
    )"""


RECIPES = (
    Recipe("by-force", "slay", "dead", "loot"),
    Recipe("by-stealth", "lull", "asleep", "steal"),
)


@dataclass(frozen=True)
class Quest:
    """A patron in `town` wants a relic from a cave beyond the woods."""

    name: str
    town: str
    after: str | None

    def own(self, noun: str) -> str:
        return f"{noun}-{self.name}"

    def action(self) -> str:
        return f"recover({self.own('patron')}, {self.own('relic')})"

    def record(self) -> str:
        needs = f', needs: ["quest-complete({self.after})"]' if self.after else ""
        return f'(name: "{self.name}", do: "{self.action()}"{needs})'

    def objects(self) -> list[tuple[str, str]]:
        kinds = {
            "patron": "person",
            "relic": "item",
            "beast": "monster",
            "woods": "place",
            "cave": "place",
        }
        return [(self.own(noun), kind) for noun, kind in kinds.items()]

    def facts(self) -> list[str]:
        patron, relic, beast, woods, cave = (name for name, _ in self.objects())
        return [
            f"lives({patron}, {self.town})",
            f"wants({patron}, {relic})",
            f"lurks({beast}, {cave})",
            f"guards({beast}, {relic})",
            *roads(self.town, woods),
            *roads(woods, cave),
        ]


class Storyline:
    """A playthrough, recorded as steps, causal links and orderings."""

    def __init__(self, start: str) -> None:
        self.steps: list[str] = []
        self.links: list[str] = []
        self.orderings: list[str] = []
        self.place = start
        self.givers: dict[str, str] = {}
        self.done_here: list[str] = []

    def link(self, condition: str, to: str) -> None:
        giver = self.givers.get(condition, "initial")
        self.links.append(f'("{giver}", "{to}", "{condition}")')

    def add(self, action: str, needs: list[str], gives: str, more: str = "") -> str:
        step = f"s{len(self.steps) + 1}"
        self.steps.append(f'(id: "{step}", do: "{action}"{more})')
        for need in needs:
            self.link(need, step)
        self.givers[gives] = step
        return step

    def go(self, to: str) -> None:
        here = f"at(hero, {self.place})"
        needs = [here, f"road({self.place}, {to})"]
        step = self.add(f"go({self.place}, {to})", needs, f"at(hero, {to})")
        self.orderings += [
            f'(before: "{earlier}", after: "{step}", protects: "{here}")'
            for earlier in self.done_here
        ]
        self.place, self.done_here = to, []

    def play(self, quest: Quest, recipe: Recipe) -> None:
        if self.place != quest.town:
            self.go(quest.town)
        parent = self.add(
            quest.action(),
            [f"quest-complete({quest.after})"] if quest.after else [],
            f"quest-complete({quest.name})",
            f', quest: "{quest.name}", recipe: "{recipe.name}"',
        )

        def act(action: str, needs: list[str], gives: str) -> None:
            needs = [f"at(hero, {self.place})", *needs]
            step = self.add(action, needs, gives, f', parents: ["{parent}"]')
            self.done_here.append(step)

        patron, relic, beast, woods, cave = (name for name, _ in quest.objects())
        lives, wants, lurks, guards = quest.facts()[:4]
        in_town = f"({patron}, {relic}, {quest.town})"
        in_cave = f"({beast}, {relic}, {cave})"
        sought, carried = f"sought({relic})", f"carried({relic})"
        subdued = f"{recipe.state}({beast})"
        act("ask" + in_town, [lives, wants], sought)
        self.go(woods)
        self.go(cave)
        act(recipe.subdue + in_cave, [lurks, guards, sought], subdued)
        act(recipe.take + in_cave, [lurks, guards, subdued], carried)
        self.go(woods)
        self.go(quest.town)
        act("deliver" + in_town, [lives, wants, carried], f"content({patron})")
        self.link(f"content({patron})", parent)


def roads(one: str, other: str) -> list[str]:
    return [f"road({one}, {other})", f"road({other}, {one})"]


def grid(towns: list[str]) -> list[str]:
    """Roads between neighbours, with the towns laid out in rows that snake."""
    width = math.isqrt(len(towns))
    facts = []
    for index, town in enumerate(towns):
        below = index + 2 * (width - index % width) - 1
        for other in sorted({index + 1, below}):
            if other < len(towns):
                facts += roads(town, towns[other])
    return facts


def listing(name: str, records: list[str], depth: int = 1) -> str:
    indent = "  " * depth
    lines = "".join(f"{indent}  {record},\n" for record in records)
    return f"{indent}{name}: [\n{lines}{indent}],"


def world(size: int) -> str:
    """The text of a world whose storyline has `size` quests."""
    chance = random.Random(1)
    towns = [f"town-{index}" for index in range(size)]
    quests: list[Quest] = []
    storyline = Storyline(towns[0])
    for index, town in enumerate(towns):
        after = chance.choice(quests[-5:]).name if index % 3 == 2 else None
        quests.append(Quest(f"q{index}", town, after))
        storyline.play(quests[-1], chance.choice(RECIPES))
    goals = [f"quest-complete({quest.name})" for quest in quests]
    for goal in goals:
        storyline.link(goal, "goal")
    quests.append(Quest(EXTRA_QUEST, towns[size // 2], quests[size // 4].name))

    things = [(town, "place") for town in towns]
    facts = [f"at(hero, {towns[0]})", *grid(towns)]
    for quest in quests:
        things += quest.objects()
        facts += quest.facts()
    objects = ['(name: "hero", is: "person", player: true)']
    objects += [f'(name: "{name}", is: "{kind}")' for name, kind in things]
    lines = [
        f'(\n  version: 1,\n  title: "A generated game of {size} quests",',
        VOCABULARY,
        listing("objects", objects),
        listing("facts", [json.dumps(fact) for fact in facts]),
        listing("recipes", [recipe.record() for recipe in RECIPES]),
        listing("quests", [quest.record() for quest in quests]),
        '  storylines: [(\n    name: "main",\n    plot: (',
        listing("goal", [json.dumps(goal) for goal in goals], 3),
        listing("steps", storyline.steps, 3),
        listing("links", storyline.links, 3),
        listing("orderings", storyline.orderings, 3),
        "    ),\n  )],\n)\n",
    ]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quests", type=int)
    size = parser.parse_args().quests
    if size < 1:
        parser.error("a world needs at least one quest")
    print(world(size), end="")


if __name__ == "__main__":
    main()
