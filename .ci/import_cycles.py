#!/usr/bin/env python3
"""Fails if the modules of a folder import each other in a circle, which the compiler allows."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]


def expand(tree: str) -> Iterator[str]:
    """The paths of a `use` tree."""
    group = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if not group:
        yield from filter(None, tree.split(","))
        return
    paths = ",".join(group[1] + item for item in group[2].split(",") if item)
    yield from expand(tree[: group.start()] + paths + tree[group.end() :])


def paths_in(source: str) -> Iterator[Module]:
    """What a file imports or names by a path, apart from its comments and tests."""
    code = re.sub(r"//.*|pub\(in [\w:]+\)", "", source.split("#[cfg(test)]\nmod tests {")[0])
    for tree in re.findall(r"\buse ([^;]+);", code):
        tree = re.sub(r" as \w+|\s", "", tree)
        yield from (tuple(path.split("::")) for path in expand(tree))
    for path in re.findall(r"\b(?:crate|super)(?:::\w+)+", code):
        yield tuple(path.split("::"))


def absolute(path: Module, module: Module) -> Module:
    if path[0] == "crate":
        return path[1:]
    return absolute(path[1:], module[:-1]) if path[0] == "super" else module + path


def cycles(root: Path) -> Iterator[str]:
    imports: dict[Module, list[Module]] = {}
    for file in root.rglob("*.rs"):
        parts = file.relative_to(root).with_suffix("").parts
        if "tests" not in parts and parts != ("main",):
            module = tuple(part for part in parts if part not in ("mod", "lib"))
            imports[module] = [absolute(path, module) for path in paths_in(file.read_text())]

    def definer(path: Module) -> Module:
        """The module behind a path, through any re-exports."""
        module = next(path[:end] for end in range(len(path), -1, -1) if path[:end] in imports)
        name = path[len(module) :][:1]
        sources = (source for source in imports[module] if source[-1:] == name)
        inner = (source for source in sources if source[: len(module) + 1] in imports)
        return next((definer(source) for source in inner if source != path), module)

    needs: dict[str, set[str]] = defaultdict(set)
    for module, paths in imports.items():
        for target in map(definer, paths):
            fork = next((n for n, (a, b) in enumerate(zip(module, target)) if a != b), None)
            if fork is not None:
                needs["/".join(module[: fork + 1])].add("/".join(target[: fork + 1]))
    while True:
        try:
            TopologicalSorter(needs).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
            yield f"{root}: {' -> '.join(cycle)}"
            needs[cycle[0]].remove(cycle[1])


if __name__ == "__main__":
    roots = [Path("src"), *sorted(Path("crates").glob("*/src"))]
    sys.exit("\n".join(cycle for root in roots for cycle in cycles(root)) or None)
