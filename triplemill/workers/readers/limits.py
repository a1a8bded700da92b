"""What one file may cost. docs/files.md states these."""

FILE_BYTES = 256 * 2**20
TEXT_BYTES = 16 * 2**20
XML_BYTES = 64 * 2**20
SHEET_BYTES = 512 * 2**20
PAGES = 5_000
EXPANSION = 200
"""How many times its own size a gzip file may unpack to, once that is past `FREE_BYTES`."""
FREE_BYTES = 16 * 2**20
SECONDS = 120
MEMORY_BYTES = 2 * 2**30
