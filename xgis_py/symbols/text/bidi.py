"""Embedding levels by the Unicode Bidirectional Algorithm (UAX #9). Comments name its rules.

A character at an odd level runs right to left. Reordering (L2) comes after line breaking, in layout.py.
"""

import functools
import itertools
import re
import unicodedata

_MAX_DEPTH = 125
_MAX_BRACKET_DEPTH = 63
_ISOLATES = ("LRI", "RLI", "FSI")
_EMBEDDINGS = ("LRE", "RLE", "LRO", "RLO")
_REMOVED = (*_EMBEDDINGS, "PDF", "BN")
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}  # as neutrals see them
_STAND_INS = {"L": "a", "R": "\u05d0", "AL": "\u0627", "EN": "0", "AN": "\u0660"}
_STRETCH = re.compile(
    r"a(?:[a ]*a)?|\u05d0(?:[\u05d0 ]*\u05d0)?|\u0627(?:[\u0627 ]*\u0627)?|0+|\u0660+|.", re.S
)
"""Stand-ins that no rule tells apart: words of one kind with the spaces between them, or digits."""


def embedding_levels(text: str) -> list[int]:
    """One level per character. Each paragraph takes the direction of its first strong character."""
    # With one character for each stretch, most labels are alike.
    stretches = _STRETCH.findall("".join(map(_stand_in, text)))
    levels: list[int] = []
    for stretch, level in zip(stretches, _levels("".join([it[0] for it in stretches])), strict=True):
        levels += [level] * len(stretch)
    return levels


@functools.lru_cache(4096)
def _stand_in(character: str) -> str:
    return _STAND_INS.get(unicodedata.bidirectional(character), character)


@functools.lru_cache(1024)
def _levels(text: str) -> list[int]:
    kinds = [unicodedata.bidirectional(character) or "L" for character in text]
    ends = [i + 1 for i, kind in enumerate(kinds[:-1]) if kind == "B"]
    levels: list[int] = []
    for start, end in itertools.pairwise([0, *ends, len(text)]):
        levels += _paragraph_levels(text[start:end], kinds[start:end])
    return levels


@functools.lru_cache(1024)
def mirror(character: str) -> str:
    """The character that shows this one's mirror image, as ")" does for "(", or itself (L4)."""
    if unicodedata.mirrored(character):
        name = unicodedata.name(character)
        for one, other in (("LEFT", "RIGHT"), ("LESS-THAN", "GREATER-THAN"), ("SUBSET", "SUPERSET")):
            if one in name or other in name:
                try:
                    return unicodedata.lookup(other.join(p.replace(other, one) for p in name.split(one)))
                except KeyError:
                    break
    return character


def _paragraph_levels(text: str, original: list[str]) -> list[int]:
    closers, directions = _match_isolates(original)
    base = directions.get(-1, 0)
    kinds = list(original)
    explicit = _explicit_levels(kinds, base, directions)
    kept = [i for i, kind in enumerate(original) if kind not in _REMOVED]  # X9
    around = [base, *(explicit[i] for i in kept), base]
    rank = {i: n for n, i in enumerate(kept)}

    levels = list(explicit)
    for places in _run_sequences(kept, explicit, closers):
        level = explicit[places[0]]
        after = base if original[places[-1]] in _ISOLATES else around[rank[places[-1]] + 2]
        first, last = "LR"[max(level, around[rank[places[0]]]) % 2], "LR"[max(level, after) % 2]
        run = _resolve_weak([kinds[i] for i in places], first)
        _resolve_brackets(run, "".join(text[i] for i in places), first, "LR"[level % 2])
        _resolve_neutrals(run, first, last, "LR"[level % 2])
        for i, kind in zip(places, run, strict=True):  # I1, I2
            levels[i] = level + ((kind != "R") if level % 2 else {"L": 0, "R": 1}.get(kind, 2))

    for i, kind in enumerate(original):
        if kind in _REMOVED:
            levels[i] = levels[i - 1] if i else base
    trailing = True
    for i in reversed(range(len(text))):  # L1
        trailing = original[i] in ("S", "B") or (
            trailing and original[i] in ("WS", "PDI", *_ISOLATES, *_REMOVED)
        )
        if trailing:
            levels[i] = base
    return levels


def _match_isolates(kinds: list[str]) -> tuple[dict[int, int], dict[int, int]]:
    """Where each isolate closes (BD9), and 1 if it starts right to left (P2). The paragraph is isolate -1."""
    closers: dict[int, int] = {}
    directions: dict[int, int] = {}
    opened = [-1]
    for i, kind in enumerate(kinds):
        if kind in _ISOLATES:
            opened.append(i)
        elif kind == "PDI" and len(opened) > 1:
            closers[opened.pop()] = i
        elif kind in ("L", "R", "AL"):
            directions.setdefault(opened[-1], int(kind != "L"))
    return closers, directions


def _explicit_levels(kinds: list[str], base: int, directions: dict[int, int]) -> list[int]:
    """X1 to X8. Overrides are written into `kinds`."""
    stack = [(base, "", False)]  # level, override, whether an isolate opened it
    spilt_isolates = spilt_embeddings = 0
    levels = []
    for i, kind in enumerate(kinds):
        if kind == "PDI" and spilt_isolates:
            spilt_isolates -= 1
        elif kind == "PDI" and any(isolate for _, _, isolate in stack):
            spilt_embeddings = 0
            while not stack.pop()[2]:
                pass
        elif kind == "PDF" and not spilt_isolates:
            if spilt_embeddings:
                spilt_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()

        level, override, _ = stack[-1]
        levels.append(base if kind == "B" else level)
        if override and kind != "B":
            kinds[i] = override

        if kind in _ISOLATES or kind in _EMBEDDINGS:
            leftward = directions.get(i, 0) if kind == "FSI" else kind[0] == "R"
            inner = (level + 1) | 1 if leftward else (level + 2) & ~1
            if inner <= _MAX_DEPTH and not spilt_isolates and not spilt_embeddings:
                stack.append((inner, kind[0] if kind[2] == "O" else "", kind in _ISOLATES))
            elif kind in _ISOLATES:
                spilt_isolates += 1
            elif not spilt_isolates:
                spilt_embeddings += 1
    return levels


def _run_sequences(kept: list[int], levels: list[int], closers: dict[int, int]) -> list[list[int]]:
    """Runs of one level, joined across the isolates between them (BD13)."""
    sequences: list[list[int]] = []
    waiting: dict[int, list[int]] = {}
    for _, group in itertools.groupby(kept, levels.__getitem__):
        run = list(group)
        sequence = waiting.pop(run[0], [])
        if not sequence:
            sequences.append(sequence)
        sequence += run
        if run[-1] in closers:
            waiting[closers[run[-1]]] = sequence
    return sequences


def _resolve_weak(kinds: list[str], first: str) -> list[str]:
    strong = previous = first
    for i, kind in enumerate(kinds):
        if kind == "NSM":  # W1
            kind = "ON" if previous in (*_ISOLATES, "PDI") else previous
        previous = kind
        if kind in ("L", "R", "AL"):
            strong = kind
        kinds[i] = "AN" if kind == "EN" and strong == "AL" else "R" if kind == "AL" else kind  # W2, W3

    for i in range(1, len(kinds) - 1):  # W4
        if kinds[i - 1] == kinds[i + 1] and (kinds[i], kinds[i - 1]) in (
            ("ES", "EN"),
            ("CS", "EN"),
            ("CS", "AN"),
        ):
            kinds[i] = kinds[i - 1]
    for places in (range(len(kinds)), range(len(kinds) - 1, -1, -1)):  # W5
        for before, i in itertools.pairwise(places):
            if kinds[i] == "ET" and kinds[before] == "EN":
                kinds[i] = "EN"

    strong = first
    for i, kind in enumerate(kinds):  # W7; what W6 makes neutral is simply never strong
        if kind in ("L", "R"):
            strong = kind
        elif kind == "EN" and strong == "L":
            kinds[i] = "L"
    return kinds


def _resolve_brackets(kinds: list[str], text: str, first: str, own: str) -> None:
    """N0: both brackets of a pair take one direction, from their content and what precedes them."""
    for start, end in _bracket_pairs(kinds, text):
        inside = {_STRONG[kind] for kind in kinds[start + 1 : end] if kind in _STRONG}
        if inside:
            preceding = (_STRONG[kinds[i]] for i in reversed(range(start)) if kinds[i] in _STRONG)
            direction = own if own in inside else next(preceding, first)
            for i in (start, end):
                kinds[i] = direction
                while (i := i + 1) < len(text) and unicodedata.bidirectional(text[i]) == "NSM":
                    kinds[i] = direction


def _bracket_pairs(kinds: list[str], text: str) -> list[tuple[int, int]]:
    """BD16."""
    pairs = []
    starts: list[int] = []
    awaited: list[str] = []
    for i, character in enumerate(text):
        if kinds[i] != "ON" or not unicodedata.mirrored(character):
            continue
        if unicodedata.category(character) == "Ps":
            if len(starts) == _MAX_BRACKET_DEPTH:
                return []
            starts.append(i)
            awaited.append(mirror(character))
        elif character in awaited:
            while awaited.pop() != character:
                starts.pop()
            pairs.append((starts.pop(), i))
    return sorted(pairs)


def _resolve_neutrals(kinds: list[str], first: str, last: str, own: str) -> None:
    """N1, N2: neutrals follow their neighbours where those agree, and the embedding elsewhere."""
    strong = [(i, _STRONG[kind]) for i, kind in enumerate(kinds) if kind in _STRONG]
    for (start, before), (end, after) in itertools.pairwise([(-1, first), *strong, (len(kinds), last)]):
        kinds[start + 1 : end] = [before if before == after else own] * (end - start - 1)
