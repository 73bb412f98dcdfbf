"""Small tables, each awkward in its own way, written as the files that a user would open."""

import csv

import numpy as np

MARKUP = ("<b>bold</b>", "R&D", "=1+1", "{x} 100%", "größe 名前")


def write_tables(folder, seed):
    """A path for each table, and for a second one of its kind to be judged on, scored or swapped in."""
    random = np.random.default_rng(seed)
    return {
        name: tuple(
            _write(folder / f"{name}{ending}.csv", _columns(random, name, spoil=bool(ending)))
            for ending in ("", "-new")
        )
        for name in _KINDS
    }


def _write(path, columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def _columns(random, kind, spoil):
    columns = _KINDS[kind](random)
    if spoil:  # Gaps where the first file has none.
        name = list(columns)[1]
        columns[name] = _with_gaps(random, columns[name], 0.2)
    return columns


def _with_gaps(random, values, share):
    return ["" if random.random() < share else value for value in values]


def _plain(random, rows=60, classes=("No", "Yes")):
    codes = random.permutation(np.arange(rows) % len(classes))
    return {
        "x": (codes + random.normal(size=rows)).round(2),
        "z": (100 * random.gamma(2 + codes)).round(),
        "group": random.choice(["a", "b", "c"], rows),
        "y": np.array(classes)[codes],
    }


def _gaps(random):
    return {name: _with_gaps(random, values, 0.12) for name, values in _plain(random).items()}


def _weighted(random):
    return {**_plain(random, 30), "count": random.integers(0, 9, 30), "share": random.random(30).round(2)}


def _separated(random):
    columns = _plain(random, 24)
    return {**columns, "x": np.where(columns["y"] == "Yes", 10, 0) + columns["x"]}


def _redundant(random):
    columns = _plain(random, 40)
    return {**columns, "twice": 2 * columns["x"], "constant": [7] * 40, "huge": 1e12 + columns["z"], "empty": [""] * 40}


def _mixed(random):
    days = np.datetime64("2020-01-01") + random.integers(0, 900, 50)
    rare = ["lone", *random.choice(["p", "q"], 49)]
    return {**_plain(random, 50), "id": [f"case-{n}" for n in range(50)], "day": days, "rare": rare}


def _markup(random):
    columns = _plain(random, 40, ("<i>no</i>", "a & b"))
    columns["group"] = random.choice(MARKUP, 40)
    return dict(zip(MARKUP, columns.values(), strict=False))


_KINDS = {
    "plain": _plain,
    "gaps": _gaps,
    "weighted": _weighted,
    "separated": _separated,
    "redundant": _redundant,
    "mixed": _mixed,
    "markup": _markup,
    "three-classes": lambda random: _plain(random, 45, ("low", "middle", "high")),
    "nine-classes": lambda random: _plain(random, 45, tuple("ABCDEFGHI")),
    "rare-event": lambda random: _plain(random, 40, ("No",) * 19 + ("Yes",)),
    "row-per-class": lambda random: _plain(random, 3, ("a", "b", "c")),
}
