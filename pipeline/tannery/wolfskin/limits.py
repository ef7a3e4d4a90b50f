"""How large Wolfskin data may be. Past a limit, a file is refused before it is interpreted."""

FORMAT_VERSION = 1

MAX_BYTES = 1 << 20
MAX_ELEMENTS = 5_000
MAX_NESTING = 32
MAX_ATTRIBUTES = 32
MAX_ATTRIBUTE_LENGTH = 4_096
MAX_ITEM_DEPTH = 32
MAX_NUMBER = 1_000_000  # of a slider, a modifier or a layer
