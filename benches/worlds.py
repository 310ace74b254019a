"""Read the records of a world file that is laid out as the editor writes it."""

import re


def body(world: str, name: str) -> re.Match[str]:
    """The lines between the brackets of a top-level list, as group 1."""
    found = re.search(rf"^  {name}: \[\n(.*?)^  \],", world, re.MULTILINE | re.DOTALL)
    if not found:
        raise ValueError(f"the world has no list `{name}`")
    return found


def records(world: str, name: str) -> dict[str, str]:
    """The text of each record of a top-level list, by the record's name."""
    texts = re.split(r"^(?=    \()", body(world, name)[1], flags=re.MULTILINE)
    return {
        found[1]: text
        for text in texts
        if (found := re.search(r'name: "([^"]+)"', text))
    }


def extended(world: str, name: str, more: list[str]) -> str:
    end = body(world, name).end(1)
    return world[:end] + "".join(more) + world[end:]
