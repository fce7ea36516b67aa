# Save as .github/workflows/verify.yml, and put in the repository and the tag of the fable-ish that you use.
on: [pull_request, merge_group]
jobs:
  verify:
    runs-on: ubuntu-latest
    steps: [uses: actions/checkout@v5, { uses: OWNER/fable-ish@TAG, with: { args: --no-run } }]
