"""Writes an assembly file that embeds a binary file under a symbol.

    embed.py FILE SYMBOL OUTPUT

The output names the file's hash, so it changes, and is assembled again, whenever the file does.
"""

import hashlib
import json
import sys
from pathlib import Path


def main(file: str, symbol: str, output: str) -> None:
    digest = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    Path(output).write_text(f"""/* {digest} */
    .section .rodata
    .balign 64
    .globl {symbol}
    .hidden {symbol}
{symbol}:
    .incbin {json.dumps(file, ensure_ascii=False)}
    .section .note.GNU-stack, "", %progbits
""")


if __name__ == "__main__":
    main(*sys.argv[1:])
