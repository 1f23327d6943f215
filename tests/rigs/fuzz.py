"""Seeded nonsense: values of a message's own types, and bytes that have been tampered with."""

import os

from msgspec import inspect

CASES = int(os.environ.get("DEADHEAT_CASES", "3000"))
_EDGES = (0, 1, -1, 2, 7, 8, 255, 1000, 2**31 - 1, -(2**31), 2**53, 2**63 - 1)
_WORDS = ("", "breakpoint", "pendulum", "groove", "KRMX", "../x", "\x1b[2J", "ws://[", "x" * 40)


def value_of(kind, random, words=()):
    """Plain values in the shape of an inspected type. `words` are strings and bytes worth guessing."""

    def make(kind):
        match kind:
            case inspect.StructType() if kind.array_like:
                return [kind.tag] * bool(kind.tag) + [make(field.type) for field in kind.fields]
            case inspect.StructType():
                return {field.name: make(field.type) for field in kind.fields}
            case inspect.UnionType():
                return make(random.choice(kind.types))
            case inspect.VarTupleType() | inspect.ListType():
                return [make(kind.item_type) for _ in range(random.randrange(4))]
            case inspect.TupleType():
                return [make(item) for item in kind.item_types]
            case inspect.DictType():
                return {make(kind.key_type): make(kind.value_type) for _ in range(random.randrange(3))}
            case inspect.LiteralType():
                return random.choice(kind.values)
        return _scalar(kind, random, words)

    return make(kind)


def _scalar(kind, random, words):
    match kind:
        case inspect.StrType():
            return random.choice([*_WORDS, *(word for word in words if isinstance(word, str))])
        case inspect.BytesType():
            known = [word for word in words if isinstance(word, bytes)]
            return random.choice([random.randbytes(kind.min_length or random.randrange(40)), *known])
        case inspect.BoolType():
            return random.random() < 0.5
        case inspect.NoneType():
            return None
        case inspect.AnyType():
            return [random.choice((*_EDGES, 400, 15, 1.5, None)) for _ in range(random.randrange(4))]
    return random.choice((random.choice(_EDGES), random.randrange(-3000, 20_000), 1))


def damaged(data, random):
    data = bytearray(data)
    for _ in range(random.randrange(1, 4)):
        at = random.randrange(len(data) + 1)
        data[at : at + random.choice((0, 1, 1, 1, 8))] = random.randbytes(random.choice((0, 1, 1, 1, 3)))
    return bytes(data)
