PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
WORKERS ?= auto
export PATH := $(BIN):$(PATH)
# The tests start many Python processes, which would each compile the package anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo test test-slow test-heavy test-frameworks test-applications test-versions lint check bench

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

setup: $(VENV)/installed
	@$(BIN)/python scripts/get_chromium.py

# A scripted, careless agent on the smoke tasks. Its items are meant to fail, so success means that every episode finished.
demo: setup
	$(BIN)/pytest --stwab-agent=pytest_stwab.demo:Careless -m smoke -n $(WORKERS) -q --tb=no -rN; test $$? -le 1
	@$(BIN)/python -c "import json, sys; sys.exit(list(json.load(open('reports/latest/results.json'))['metrics']['statuses']) != ['finished'])"

test: setup
	$(BIN)/pytest -n $(WORKERS) --dist loadfile
	$(BIN)/stwab check -m smoke -n 2

test-slow: setup
	$(BIN)/pytest -n $(WORKERS) -m 'slow and not heavy' -rs

# Other people's agent frameworks, in two environments since their pins conflict. Needs npm and chromedriver.
HEAVY := tests/agents/heavy
UV := $(BIN)/python -m uv --quiet

$(VENV)/uv-installed: $(VENV)/installed
	$(BIN)/python -m pip install --quiet uv==0.13.15
	touch $@

.venv-heavy-attaching/installed: $(VENV)/uv-installed $(HEAVY)/attaching.txt
	$(UV) venv --clear --python $(BIN)/python $(@D)
	$(UV) pip install --python $(@D) --editable . --requirement $(HEAVY)/attaching.txt
	npm install --silent --global --ignore-scripts --prefix $(@D) @playwright/mcp@0.0.86
	touch $@

.venv-heavy-browsergym/installed: $(VENV)/uv-installed $(HEAVY)/browsergym.txt $(HEAVY)/browsergym-alone.txt
	$(UV) venv --clear --python $(BIN)/python $(@D)
	$(UV) pip install --python $(@D) --editable . --requirement $(HEAVY)/browsergym.txt
	$(UV) pip install --python $(@D) --no-deps --requirement $(HEAVY)/browsergym-alone.txt
	touch $@

test-frameworks: setup .venv-heavy-attaching/installed .venv-heavy-browsergym/installed
	status=0; for name in attaching browsergym; do \
	  STWAB_HEAVY=1 PATH="$(CURDIR)/.venv-heavy-$$name/bin:$$PATH" pytest -m heavy $(HEAVY)/test_$$name.py || status=1; \
	done; exit $$status

# Small applications on other people's web frameworks and editors. Needs Node.js 20.9 or later.
export NEXT_TELEMETRY_DISABLED := 1

.venv-heavy-python/installed: $(VENV)/uv-installed tests/heavy/requirements.txt
	$(UV) venv --clear --python $(BIN)/python $(@D)
	$(UV) pip install --python $(@D) --requirement tests/heavy/requirements.txt
	touch $@

.venv-heavy-node/installed: tests/heavy/package.json
	mkdir -p $(@D) && cp $< $(@D)
	npm install --loglevel=error --prefix $(@D) --ignore-scripts --no-package-lock --no-audit --no-fund --no-update-notifier
	touch $@

.venv-heavy-node/next-built: .venv-heavy-node/installed $(shell find tests/heavy/next/app -type f)
	rm -rf $(@D)/app && cp -R tests/heavy/next/app $(@D)
	cd $(@D) && node_modules/.bin/next build >next.log 2>&1 || { cat next.log; exit 1; }
	touch $@

# Its build for browsers is whole, and installing its 170 dependencies would take minutes.
.venv-heavy-node/ckeditor5-49.2.0.tgz:
	mkdir -p $(@D)
	npm pack --silent --no-update-notifier --pack-destination $(@D) ckeditor5@49.2.0

.venv-heavy-node/editors-built: .venv-heavy-node/ckeditor5-49.2.0.tgz .venv-heavy-node/installed \
  $(wildcard tests/heavy/editors/*.js)
	mkdir -p $(@D)/ckeditor5 && tar -xzf $< -C $(@D)/ckeditor5 --strip-components=3 package/dist/browser
	NODE_PATH=$(@D):$(@D)/node_modules $(@D)/node_modules/.bin/esbuild --bundle --minify --log-level=warning \
	  --outdir=$(@D)/editors $(addprefix tests/heavy/editors/,quill.js ckeditor.js lexical.js)
	touch $@

test-applications: setup .venv-heavy-python/installed .venv-heavy-node/next-built .venv-heavy-node/editors-built
	STWAB_HEAVY=1 $(BIN)/pytest -m heavy -n 2 --dist loadfile --no-loadscope-reorder tests/heavy

# Side by side, since much of their time goes to downloads and to waiting.
test-heavy: setup
	$(MAKE) --jobs --keep-going $(addprefix --,$(filter output-sync,$(.FEATURES))) test-frameworks test-applications

test-versions: $(VENV)/uv-installed
	.ci/versions

# BrowserGym gets our Playwright, so that the engines differ in nothing else.
.venv-bench/installed: $(VENV)/uv-installed benchmarks/browsergym.txt
	$(UV) venv --clear --python $(BIN)/python $(@D)
	$(UV) pip install --python $(@D) --requirement benchmarks/browsergym.txt \
	  "$$($(UV) pip freeze --python $(BIN)/python | grep ^playwright==)"
	$(UV) pip install --python $(@D) --no-deps browsergym-core==0.14.3
	touch $@

# Wants an idle machine. ONLY=episode takes one measurement.
bench: setup .venv-bench/installed
	BROWSERGYM_PYTHON=$(CURDIR)/.venv-bench/bin/python $(BIN)/python -m benchmarks $(ONLY)

# Proves every bundled task, policy and attack.
check: setup
	$(BIN)/stwab check -n 2 --attacks all suites suites/hard

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/stwab lint --strict -m hard suites
	$(BIN)/stwab lint --strict examples
	$(BIN)/mkdocs build
