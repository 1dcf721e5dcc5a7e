"""How many small text files are decoded and split rightly, beside the bare library calls."""

from collections import Counter

import chardet

from benchmarks.text_samples import encoded_tables, separated_tables
from figures.core.spec.data import Reading
from figures.core.tables import TableFile, read_table
from proofplate.decoding import ENCODINGS, decode_text
from proofplate.errors import Refusal

SEED = 7


def decoded(text: str, content: bytes, encoding: str | None) -> str:
    try:
        return "right" if decode_text(content, encoding)[0] == text else "wrong"
    except UnicodeDecodeError:
        return "refused"


def split(text: str, width: int) -> str:
    try:
        columns = read_table(TableFile("", text.encode()), Reading()).columns
    except Refusal:
        return "refused"
    return "right" if len(columns) == width and columns[-1].kind == "number" else "wrong"


def main() -> None:
    files = [(text, content) for _, text, content in encoded_tables(SEED)]
    for name, limit in (("chardet", None), ("chardet, limited", ENCODINGS)):
        found = (
            decoded(text, content, chardet.detect(content, include_encodings=limit)["encoding"])
            for text, content in files
        )
        print(name, dict(Counter(found)))
    print("Encodings", dict(Counter(decoded(text, content, None) for text, content in files)))
    print("Separators", dict(Counter(split(text, n) for _, n, text in separated_tables(SEED))))


if __name__ == "__main__":
    main()
