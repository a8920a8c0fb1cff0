- id: mtqe-check
  name: mtqe check (rules)
  description: Stops broken placeholders, markup and plurals in translation files. Needs no download.
  entry: mtqe check --skip-other-files --predictor none
  language: python
  files: &translation_files (?i)\.(po|pot|xlf|xliff|sdlxliff|mqxliff|mxliff|tmx|ts|csv|tsv|jsonl|ndjson|json|arb|yml|yaml|xml|properties|strings|ftl)$
  # One process, so that the model is loaded once.
  require_serial: true
  # Otherwise pre-commit would hide the warnings of a hook that passes.
  verbose: true

- id: mtqe-estimate
  name: mtqe check (rules and model)
  description: Also warns of doubtful translations. The first run downloads the model (1.9 GB).
  entry: mtqe check --skip-other-files
  language: python
  files: *translation_files
  require_serial: true
  verbose: true
