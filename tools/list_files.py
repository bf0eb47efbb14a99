"""Lists the files with a suffix under some folders, for the build.

list_files.py SUFFIX FOLDER...
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    for folder in sys.argv[2:]:
        print(*sorted(Path(folder).rglob("*" + sys.argv[1])), sep="\n")
