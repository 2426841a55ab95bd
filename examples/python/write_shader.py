"""Writes a signed DXIL compute shader from docs/spec and the grammar, with no compiler's help.

    dxilc grammar > grammar.json
    python3 write_shader.py grammar.json squares.dxil

In HLSL the shader would be:

    RWByteAddressBuffer squares : register(u0);
    [numthreads(64, 1, 1)]
    void main(uint id : SV_DispatchThreadID) { squares.Store(id * 4, id * id); }
"""

import json
import math
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

THREADS = (64, 1, 1)
LAYOUT = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
ATTRIBUTES = {None: [0, 18], "readnone": [0, 18, 0, 20], "readonly": [0, 18, 0, 21]}

Record = tuple[int, Sequence[int]]


def named(items: list[Any], name: str) -> Any:
    return next(item for item in items if item["name"] == name)


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


class Bitstream:
    """Blocks and unabbreviated records."""

    def __init__(self) -> None:
        self.bits = int.from_bytes(b"BC\xc0\xde", "little")
        self.length = 32

    def fixed(self, value: int, width: int) -> None:
        self.bits |= value << self.length
        self.length += width

    def vbr(self, value: int, width: int) -> None:
        more = 1 << width - 1
        while value >= more:
            self.fixed(value % more | more, width)
            value //= more
        self.fixed(value, width)

    def records(self, records: Sequence[Record]) -> None:
        for code, operands in records:
            self.fixed(3, 2)
            for value in (code, len(operands), *operands):
                self.vbr(value, 6)

    @contextmanager
    def block(self, block_id: int) -> Iterator[None]:
        self.fixed(1, 2)
        self.vbr(block_id, 8)
        self.vbr(2, 4)
        length_at = self.length + -self.length % 32
        self.length = length_at + 32
        yield
        self.fixed(0, 2)
        self.length += -self.length % 32
        self.bits |= (self.length - length_at) // 32 - 1 << length_at

    def leaf(self, block_id: int, records: Sequence[Record]) -> None:
        with self.block(block_id):
            self.records(records)


@dataclass(frozen=True)
class Value:
    """Values are numbered kind by kind, so a number is known only once all of them are."""

    kind: str
    index: int
    type: int


class Module:
    """One function, `main`, and what it needs."""

    def __init__(self, grammar: Any) -> None:
        self.grammar = grammar
        self.types: list[Record] = []
        self.type_numbers: dict[str, int] = {}
        self.functions = {"main": (self.function_type("void", []), 0)}
        self.constants: list[tuple[int, int | None]] = []
        self.code: list[tuple[int, list[int | Value], int]] = []
        self.results = 0
        self.nodes: list[tuple[int, Sequence[int] | Value]] = []
        self.names: list[Record] = []

    def enum(self, enumeration: str, member: str) -> int:
        return int(
            named(named(self.grammar["enumerations"], enumeration)["values"], member)["value"]
        )

    def add_type(self, key: str, *records: Record) -> int:
        if key not in self.type_numbers:
            self.type_numbers[key] = len(self.type_numbers)
            self.types += records
        return self.type_numbers[key]

    def type(self, name: str) -> int:
        if name in self.type_numbers:
            return self.type_numbers[name]
        if name == "void":
            return self.add_type(name, (2, []))
        if name.endswith("*"):
            return self.add_type(name, (8, [self.type(name[:-1]), 0]))
        if name.startswith("dx.types."):
            return self.struct(
                name, [f["type"] for f in named(self.grammar["structs"], name)["fields"]]
            )
        return self.add_type(name, (7, [int(name.removeprefix("i"))]))

    def struct(self, name: str, fields: list[str]) -> int:
        return self.add_type(name, (19, name.encode()), (20, [0, *map(self.type, fields)]))

    def function_type(self, result: str, parameters: list[str]) -> int:
        parts = map(self.type, [result, *parameters])
        return self.add_type(f"{result}({','.join(parameters)})", (21, [0, *parts]))

    def constant(self, type_name: str, value: int | None) -> Value:
        """An integer that is not negative, or undef for None."""
        key = (self.type(type_name), value)
        if key not in self.constants:
            self.constants.append(key)
        return Value("constant", self.constants.index(key), key[0])

    def instruction(self, code: int, operands: list[int | Value], result: str) -> Value:
        value = Value("result", self.results, self.type(result))
        self.code.append((code, operands, self.results))
        self.results += result != "void"
        return value

    def multiply(self, left: Value, right: Value) -> Value:
        return self.instruction(2, [left, right, 2], "i32")

    def op(self, name: str, **given: int | Value) -> Value:
        """Calls a DXIL op's i32 overload. An operand that is not given is undef."""
        op = named(self.grammar["ops"], name)
        result, *types = (
            "i32" if name == "T" else name
            for name in [op["result"], *(operand["type"] for operand in op["operands"])]
        )
        signature = self.function_type(result, ["i32", *types])
        symbol = named(self.grammar["classes"], op["class"])["function"]
        symbol += ".i32" if op["overloads"] else ""
        self.functions[symbol] = (signature, list(ATTRIBUTES).index(op["attribute"]) + 1)
        callee = Value("function", list(self.functions).index(symbol), signature)

        operands: list[int | Value] = [0, 1 << 15, signature, callee]
        operands.append(self.constant("i32", op["opcode"]))
        for operand, type_name in zip(op["operands"], types, strict=True):
            value = given.get(operand["name"])
            operands.append(value if isinstance(value, Value) else self.constant(type_name, value))
        return self.instruction(34, operands, result)

    def metadata(self, item: Any) -> int:
        """The number of a string, an i32, a value or a list of such, plus one; 0 for None."""
        if item is None:
            return 0
        if isinstance(item, int):
            item = self.constant("i32", item)
        node: tuple[int, Sequence[int] | Value]
        if isinstance(item, list):
            node = (3, [self.metadata(operand) for operand in item])
        else:
            node = (1, item.encode()) if isinstance(item, str) else (2, item)
        if node not in self.nodes:
            self.nodes.append(node)
        return self.nodes.index(node) + 1

    def layout(self, layout_name: str, **fields: Any) -> list[Any]:
        """The operands of a node that the grammar lays out. A field that is not given is null."""
        layout = named(self.grammar["metadata"]["layouts"], layout_name)
        if unknown := fields.keys() - {entry["name"] for entry in layout["entries"]}:
            raise KeyError(f"{layout_name} has no {unknown}")
        if layout["tagged"]:
            entries = [entry for entry in layout["entries"] if entry["name"] in fields]
            return [item for entry in entries for item in (entry["tag"], fields[entry["name"]])]
        return [fields.get(entry["name"]) for entry in layout["entries"]]

    def name_metadata(self, name: str, node: list[Any]) -> None:
        self.names += [(4, name.encode()), (10, [self.metadata(node) - 1])]

    def number(self, value: Value) -> int:
        first = {"function": 0, "constant": len(self.functions)}
        return first.get(value.kind, len(self.functions) + len(self.constants)) + value.index

    def bitcode(self) -> bytes:
        out = Bitstream()
        with out.block(8):
            out.records([(1, [1])])
            groups = list(enumerate(ATTRIBUTES.values(), 1))
            out.leaf(10, [(3, [number, 0xFFFFFFFF, *group]) for number, group in groups])
            out.leaf(9, [(2, [number]) for number, _ in groups])
            out.leaf(17, [(1, [len(self.type_numbers)]), *self.types])
            out.records([(2, b"dxil-ms-dx"), (3, LAYOUT.encode())])
            for name, (signature, attributes) in self.functions.items():
                out.records([(8, [signature, 0, name != "main", 0, attributes, *[0] * 10])])
            with out.block(11):
                for type_number, value in self.constants:
                    out.records(
                        [(1, [type_number]), (3, []) if value is None else (4, [value * 2])]
                    )
            with out.block(15):
                for code, item in self.nodes:
                    operands = [item.type, self.number(item)] if isinstance(item, Value) else item
                    out.records([(code, operands)])
                out.records(self.names)
            out.leaf(14, [(1, [n, *name.encode()]) for n, name in enumerate(self.functions)])
            with out.block(12):
                out.records([(1, [1])])
                for code, values, results_before in self.code:
                    here = self.number(Value("result", results_before, 0))
                    relative = [
                        here - self.number(v) if isinstance(v, Value) else v for v in values
                    ]
                    out.records([(code, relative)])
        return out.bits.to_bytes(out.length // 8, "little")


def build_module(grammar: Any) -> Module:
    module = Module(grammar)
    uav = module.enum("ResourceClass", "UAV")
    buffer = module.op("CreateHandle", resourceClass=uav, rangeId=0, index=0, nonUniform=0)
    thread = module.op("ThreadId", component=0)
    offset = module.multiply(thread, module.constant("i32", 4))
    square = module.multiply(thread, thread)
    module.op("BufferStore", buffer=buffer, index=offset, value0=square, mask=1)
    module.instruction(10, [], "void")

    module.struct("struct.RWByteAddressBuffer", ["i32"])
    no = module.constant("i1", 0)
    squares = module.layout(
        "UAV",
        id=0,
        variable=module.constant("struct.RWByteAddressBuffer*", None),
        name="squares",
        space=0,
        register=0,
        count=1,
        kind=module.enum("ResourceKind", "RawBuffer"),
        coherent=no,
        hasCounter=no,
        rasterizerOrdered=no,
    )
    resources = module.layout("Resources", uavs=[squares])
    flags = 1 << named(grammar["shaderFlags"], "RawAndStructuredBuffers")["bit"]
    entry = module.layout(
        "EntryPoint",
        function=Value("function", 0, module.type("void()*")),
        name="main",
        resources=resources,
        properties=module.layout(
            "EntryProperties", flags=module.constant("i64", flags), threads=list(THREADS)
        ),
    )
    module.name_metadata("dx.version", module.layout("Version", major=1, minor=0))
    module.name_metadata("dx.valver", module.layout("Version", major=1, minor=8))
    module.name_metadata(
        "dx.shaderModel", module.layout("ShaderModel", kind="cs", major=6, minor=0)
    )
    module.name_metadata("dx.resources", resources)
    module.name_metadata("dx.entryPoints", entry)
    return module


def digest(message: bytes) -> bytes:
    """MD5's rounds, with the container's own padding."""
    size = len(message)
    whole, tail = message[: size - size % 64], message[size - size % 64 :] + b"\x80"
    last = words(size * 8) + tail if len(tail) <= 56 else tail.ljust(64, b"\0") + words(size * 8)
    padded = whole + last + bytes((60 - len(last)) % 64) + words(size * 2 + 1)

    shifts = [(7, 12, 17, 22), (5, 9, 14, 20), (4, 11, 16, 23), (6, 10, 15, 21)]
    state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for block in struct.iter_unpack("<16I", padded):
        a, b, c, d = state
        for i in range(64):
            mixed = (b & c | ~b & d, d & b | ~d & c, b ^ c ^ d, c ^ (b | ~d))[i // 16]
            word = block[(i, 5 * i + 1, 3 * i + 5, 7 * i)[i // 16] % 16]
            total = (a + mixed + word + int(abs(math.sin(i + 1)) * 2**32)) % 2**32
            shift = shifts[i // 16][i % 4]
            a, b, c, d = d, (b + (total << shift | total >> 32 - shift)) % 2**32, b, c
        state = [(old + new) % 2**32 for old, new in zip(state, (a, b, c, d), strict=True)]
    return words(*state)


def container(module: Module) -> bytes:
    compute = module.enum("ShaderKind", "Compute")
    bitcode = module.bitcode()
    header = words(compute << 16 | 0x60, 6 + len(bitcode) // 4) + b"DXIL"
    # Any wave size, the stage, no signatures, the group's size, and where the entry's name is.
    runtime_info = bytes(16) + words(0, 0xFFFFFFFF, compute, 0, 0, *THREADS, 1)
    raw_uav = words(7, 0, 0, 0, module.enum("ResourceKind", "RawBuffer"), 0)
    bindings = words(1, len(raw_uav)) + raw_uav
    tables = words(8) + b"\0main\0\0\0" + words(0)
    parts = {
        b"SFI0": words(0, 0),
        b"ISG1": words(0, 8),
        b"OSG1": words(0, 8),
        b"PSV0": words(len(runtime_info)) + runtime_info + bindings + tables,
        b"DXIL": header + words(0x100, 16, len(bitcode)) + bitcode,
    }

    start, offsets, body = 32 + 4 * len(parts), b"", b""
    for name, data in parts.items():
        offsets += words(start + len(body))
        body += name + words(len(data)) + data
    signed = words(1, start + len(body), len(parts)) + offsets + body
    return b"DXBC" + digest(signed) + signed


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: write_shader.py GRAMMAR.json OUT.dxil")
    grammar = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    Path(sys.argv[2]).write_bytes(container(build_module(grammar)))


if __name__ == "__main__":
    main()
