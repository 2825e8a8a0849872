"""A reader written from docs/format.md alone. It takes its field tables from that page."""
import ctypes
import re
from pathlib import Path

CHUNK, FANOUT = 1 << 16, 128
LZ4, XXHASH = ctypes.CDLL("liblz4.so.1"), ctypes.CDLL("libxxhash.so.0")


class Hash(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


XXHASH.XXH3_64bits.restype = ctypes.c_uint64
XXHASH.XXH3_128bits_withSeed.restype = Hash


def checksum(data):
    return XXHASH.XXH3_64bits(data, ctypes.c_size_t(len(data)))


def hash_of(data, seed=0):
    size = ctypes.c_size_t(len(data))
    return bytes(XXHASH.XXH3_128bits_withSeed(data, size, ctypes.c_uint64(seed)))


def unpack(stored, size):
    out = ctypes.create_string_buffer(size)
    assert LZ4.LZ4_decompress_safe(stored, out, len(stored), size) == size
    return out.raw


def signed(number):
    return number >> 1 ^ -(number & 1)


class Bytes:
    def __init__(self, data):
        self.data, self.at = data, 0

    def __bool__(self):
        return self.at < len(self.data)

    def take(self, size):
        self.at += size
        assert self.at <= len(self.data)
        return self.data[self.at - size:self.at]

    def word(self, size=8):
        return int.from_bytes(self.take(size), "little")

    def varint(self):
        byte = self.word(1)
        return byte if byte < 128 else byte - 128 + (self.varint() << 7)

    def sized(self):
        return self.take(self.varint())

    def text(self):
        return self.varint(), self.take(16)

    def content(self):
        return (*self.text(), self.varint())


def parse_fields(text):
    fields = {}
    for first, last, name, kind in re.findall(r"(\d+)(?:-(\d+))? (\w+)(?:: ([^,]+))?", text):
        for tag in range(int(first), int(last or first) + 1):
            fields[tag] = (f"{name}{tag - int(first)}" if last else name, kind.strip())
    return fields


def parse_page():
    page = (Path(__file__).resolve().parents[2] / "docs" / "format.md").read_text()
    kinds, structs = {}, {}
    for line in page[page.index("## Other records"):page.index("| Number |")].splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if len(cells) == 2:
            structs[cells[0]] = parse_fields(cells[1])
        for number, name in re.findall(r"(\d+) (\w+)", cells[0]) if len(cells) == 3 else ():
            kinds[int(number)] = name, bool(cells[1]), parse_fields(cells[2])
    return kinds, structs


KINDS, STRUCTS = parse_page()


def take_item(source, kind):
    if kind in ("", "number") or kind[0] == "±":
        return signed(source.varint()) if kind[:1] == "±" else source.varint()
    body = Bytes(source.sized())
    if kind[0] == "[":
        return [take_item(body, kind[1:-1]) for _ in range(body.varint())]
    if kind in ("string", "bytes"):
        return body.data.decode() if kind == "string" else body.data
    return take_fields(body, STRUCTS[kind]) if kind in STRUCTS else getattr(body, kind)()


def take_fields(source, fields):
    record = {}
    while source:
        name, kind = fields[source.varint() >> 1]
        record[name] = take_item(source, kind)
    for name, kind in fields.values():
        if kind[:1] == "±" and kind[1:]:
            record[name] = record.get(name, 0) + record.get(kind[1:], 0)
    return record


def take_value(source):
    number, kind = divmod(source.word(1), 16)
    number = source.varint() if number == 15 else number
    return {0: lambda: None, 2: lambda: signed(number), 5: lambda: source.take(number),
            6: lambda: source.take(number), 7: lambda: [take_value(source) for _ in range(number)],
            8: source.content, 9: source.text, 10: lambda: None}.get(kind, lambda: number)()


class Stream:
    """`records[name]` lists the records of each kind; `entries` maps call ids to their values."""

    def __init__(self, path):
        self.path, self.records, self.entries = path, {}, {}
        self.pack = {int(file.name.partition("-")[2] or 0): file.read_bytes()
                     for file in path.glob("chunks.pack*")}
        source, heads = Bytes((path / "records.bin").read_bytes()), b""
        while source:
            start = source.at
            assert source.take(4) == b"CLCB"
            fields = Bytes(source.sized())
            assert source.word() == checksum(fields.data)
            heads += source.data[start:source.at]
            _, _, raw, size, expected = (fields.varint() for _ in range(5))
            stored = source.take(size)
            assert checksum(stored) == expected
            self.read_block(Bytes(unpack(stored, raw)))
        index = b"CLCINDX1" + sum(map(len, self.pack.values())).to_bytes(8, "little") + heads
        assert (path / "index.bin").read_bytes() == index + checksum(index).to_bytes(8, "little")

    def read_block(self, source):
        call = 0
        while source:
            kind, _, body = source.varint(), source.varint(), Bytes(source.sized())
            if kind > 2:
                name, has_id, fields = KINDS[kind]
                record = {"id": body.varint()} if has_id else {}
                self.records.setdefault(name, []).append({**record, **take_fields(body, fields)})
                continue
            call += signed(body.varint())
            values = [body.varint()]
            while body:
                values.append(take_value(body))
            if kind == 1:
                self.entries[call] = values

    def text(self, text):
        return (self.path / "programs" / f"{text[1][::-1].hex()}.cl").read_text()

    def entry(self, location, size):
        file, offset = self.pack[location >> 48], location % (1 << 48)
        length, codec = divmod(int.from_bytes(file[offset:offset + 4], "little"), 256)
        data = file[offset + 4:offset + 4 + length]
        data = unpack(data, size) if codec else data
        if codec >= 2:
            planes, width, data = data, 1 << codec, bytearray(data)
            words = size // width
            for plane in range(width):
                data[plane:width * words:width] = planes[plane * words:(plane + 1) * words]
        return bytes(data)

    def content(self, size, expected, location):
        if size <= CHUNK:
            data = self.entry(location, size)
            assert hash_of(data) == expected
            return data
        step = CHUNK
        while step * FANOUT < size:
            step *= FANOUT
        starts = range(0, size, step)
        node = Bytes(self.entry(location, 24 * len(starts)))
        children = [(min(step, size - start), node.take(16), node.word()) for start in starts]
        assert hash_of(b"".join(child[1] for child in children), 1) == expected
        return b"".join(self.content(*child) for child in children)
