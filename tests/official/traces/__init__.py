import json
import lzma
from pathlib import Path


def traces(name):
    packed = Path(__file__).with_name(f"{name}.jsonl.xz").read_bytes()
    return [json.loads(line) for line in lzma.decompress(packed).splitlines()]
