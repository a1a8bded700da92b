"""An inverted index in the graph: for each key, who holds it and how many times."""

import json
from collections.abc import Iterable, Mapping

from triplemill.graph.cypher import identity as cypher
from triplemill.graph.store import Run


class MatchKeys:
    """Lasts for one transaction, which must hold the graph's lock."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._holders: dict[str, dict[str, int]] = {}
        self._stored: dict[str, str] = {}
        self._changed: set[str] = set()

    def load(self, keys: Iterable[str]) -> None:
        if missing := sorted(set(keys) - self._holders.keys()):
            self._holders |= {key: {} for key in missing}
            for row in self._run(cypher.MATCH_KEYS, keys=missing):
                self._stored[row["key"]] = row["holders"]
                self._holders[row["key"]] = json.loads(row["holders"])

    def holders(self, key: str) -> Mapping[str, int]:
        return self._holders[key]

    def tally(self, key: str, holder: str, change: int) -> None:
        self._changed.add(key)
        holders = self._holders[key]
        holders[holder] = holders.get(holder, 0) + change
        if not holders[holder]:
            del holders[holder]

    def save(self) -> None:
        rows: dict[str, list[dict[str, str]]] = {}
        for key in sorted(self._changed):
            holders = json.dumps(self._holders[key], sort_keys=True, ensure_ascii=False)
            if holders != self._stored.get(key, "{}"):
                kept = cypher.UPDATE_MATCH_KEYS if self._holders[key] else cypher.DELETE_MATCH_KEYS
                statement = kept if key in self._stored else cypher.CREATE_MATCH_KEYS
                rows.setdefault(statement, []).append({"key": key, "holders": holders})
        for statement, own in rows.items():
            self._run(statement, rows=own)
