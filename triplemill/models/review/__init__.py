"""Rules that take nonsense out of the heads' claims."""
