"""As much of the level format as it takes to find a level and follow its links, without `tiles`."""

SUFFIX = ".level.toml"
VERSION = 1
MAX_BYTES = 64 << 20
EXPORT_KEY = "tannery_level"  # in the extras of an export's root node
# By section, the key of each entry that holds a path from the level's folder.
PATH_KEYS = {"kit": "asset", "art": "asset", "decal": "image"}
