"""Files from a local folder or the Hugging Face hub."""

from pathlib import Path

from huggingface_hub import snapshot_download

from triplemill.schemas.errors import ModelError


def fetch(source: str, patterns: list[str]) -> Path:
    if Path(source).is_dir():
        return Path(source)
    try:
        return Path(snapshot_download(source, allow_patterns=patterns))
    except Exception as error:  # The hub client passes on its HTTP library's own errors.
        reason = str(error).strip().splitlines()[0].split(". ")[0] if str(error) else repr(error)
        raise ModelError(
            f"Cannot download {source} from the Hugging Face hub ({reason}). Check the name and "
            "the network, or copy TRIPLEMILL_CACHE from a machine that has run triplemill."
        ) from error
