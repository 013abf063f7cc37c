"""A small MkDocs project to write in."""

KILN, GLAZES = "Kiln Firing Schedule", "Glaze Recipe Book"
SENTENCE = f"Before you load the shelves, read the {KILN} from start to finish.\n"
DIARY = "# Diary\n\nIt rained all week, so we stayed in the workshop.\n\n"


def notes(diary=""):
    """Its files. `diary` is the last paragraph of docs/diary.md, on line 5."""
    return {
        "mkdocs.yml": "site_name: Pottery\n",
        "docs/index.md": "# Pottery\n\nNotes from a village pottery.\n\n"
        "- [One](guide/kiln.md)\n- [Two](guide/glazes.md)\n- [Three](guide/clay.md)\n- [Four](diary.md)\n",
        "docs/guide/kiln.md": f"# {KILN}\n\nRaise the heat by sixty degrees an hour until the cones bend.\n\n"
        "## Slow cooling\n\nKeep the door shut for a whole day, or the pots will crack.\n",
        "docs/guide/glazes.md": f"# {GLAZES}\n\nWeigh the feldspar and the whiting, then stir them into water.\n",
        "docs/guide/clay.md": "# Wedging Stoneware Clay\n\nKnead each lump until no air is left in it.\n",
        "docs/diary.md": DIARY + diary,
    }
