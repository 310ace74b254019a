"""Multiply a library of everyday objects."""

import re

from worlds import extended, records

NAME = re.compile(r'(?<=name: ")[^"]+')
SLOT_TYPE = re.compile(r'(?<="\?)([^":]+: )([\w-]+)')
STEP_ACTION = re.compile(r'(?<=do: ")()([\w-]+)')


def device_type(frame: str) -> str | None:
    device = re.search(r'device: "\?([^"]+)"', frame)
    slots: dict[str, str] = dict(SLOT_TYPE.findall(frame))
    return slots.get(f"{device[1]}: ") if device else None


def multiplied(world: str, factor: int) -> str:
    """Copy the frames, their device types and those types' actions under new names."""
    frames, types = records(world, "frames"), records(world, "types")
    devices = {device_type(frame) for frame in frames.values()}
    types = {name: text for name, text in types.items() if name in devices}
    actions = {
        name: text
        for name, text in records(world, "actions").items()
        if any(kind in types for _, kind in SLOT_TYPE.findall(text))
    }

    def copy(record: str, suffix: str) -> str:
        def rename(text: str, mention: re.Pattern[str], copied: dict[str, str]) -> str:
            return mention.sub(
                lambda m: m[0] + suffix if m[2] in copied else m[0], text
            )

        record = NAME.sub(rf"\g<0>{suffix}", record, count=1)
        return rename(rename(record, SLOT_TYPE, types), STEP_ACTION, actions)

    for name, originals in (("types", types), ("actions", actions), ("frames", frames)):
        copies = [
            copy(record, f"-mk{mark}")
            for mark in range(2, factor + 1)
            for record in originals.values()
        ]
        world = extended(world, name, copies)
    return world
