# Copy to .github/workflows/translations.yml, and set the repository variable MTQE_REQUIREMENT
# to where mtqe comes from: git+https://HOST/mtqe@REVISION, or the path of a wheel.
name: Translations
on: pull_request
permissions:
  contents: read
jobs:
  mtqe:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge commit and the base that it is compared with
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$MTQE_REQUIREMENT"
        env:
          MTQE_REQUIREMENT: ${{ vars.MTQE_REQUIREMENT }}
      # For the rules alone, delete this step and add "--predictor none" below.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/mtqe
          key: mtqe-${{ vars.MTQE_REQUIREMENT }}
      - run: mtqe check --changed HEAD^ --format github
