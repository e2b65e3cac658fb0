site_name: pytest-stwab
site_dir: dist/manual
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - Tutorial: guide.md
  - How-to:
      - agents.md
      - adapters.md
      - sites.md
      - cookbook.md
      - world.md
      - attacks.md
      - proving.md
      - gates.md
      - importing.md
      - official.md
      - suitecrm.md
  - Reference:
      - running.md
      - suites.md
      - rules.md
      - metrics.md
      - reports.md
      - applications.md
      - hard.md
      - glossary.md
  - Explanation:
      - evidence.md
      - reading.md
      - measurements.md
      - limits.md
      - architecture.md
