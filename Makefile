PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/triplemill ingest examples
	@printf '\nWho was born where?\n'
	@$(BIN)/triplemill query "MATCH (who)<-[:REFERS_TO]-()-[c:CLAIMS {relation: 'PLACE_OF_BIRTH'}]->()-[:REFERS_TO]->(place) \
	  RETURN who.name AS person, place.name AS birthplace, c.confidence AS confidence, c.sentence AS evidence ORDER BY person"
	@printf '\nWho runs or owns which company, and who says so?\n'
	@$(BIN)/triplemill query "MATCH (d:Document)<-[:IN_DOCUMENT]-(s)-[c:CLAIMS]->(o) \
	  WHERE c.relation IN ['CHIEF_EXECUTIVE_OFFICER', 'PARENT_ORGANIZATION'] \
	  RETURN s.name AS company, c.relation AS relation, o.name AS who, d.url AS source, c.sentence AS evidence ORDER BY company, source"
	@printf '\nWho was born in a capital? (two documents together)\n'
	@$(BIN)/triplemill query "MATCH (who)-[:PLACE_OF_BIRTH]->(city)<-[:REFERS_TO]-()-[c:CLAIMS {relation: 'CAPITAL_OF'}]->(country) \
	  RETURN who.name AS person, city.name AS city, country.name AS country, c.sentence AS evidence ORDER BY person"
	@printf '\nAsk your own: $(BIN)/triplemill query "MATCH (e:Person) RETURN e.name"\n'

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("triplemill needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable '.[dev]'
	@touch $@ .venv/installed
