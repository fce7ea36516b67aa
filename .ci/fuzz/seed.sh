#!/bin/sh
# Fills corpus/ from the test cases, one input a file. Needs jq.
set -eu
cd "$(dirname "$0")"
mkdir -p corpus/shell corpus/summary corpus/message corpus/prompt

# seed TARGET FILTER FILE...
seed() {
    folder=corpus/$1 filter=$2
    shift 2
    jq -j "$filter | strings | . + \"\\u001e\"" "$@" |
        awk -v folder="$folder" 'BEGIN { RS = "\036" } { file = folder "/seed-" NR; printf "%s", $0 >file; close(file) }'
}

cases=../../tests/cases
seed shell '(.command // .input // .source)' "$cases"/commands*.jsonl "$cases"/guard*.jsonl "$cases"/shell*.jsonl
seed message .message "$cases"/messages*.jsonl
seed prompt .prompt "$cases"/prompts*.jsonl
cp -R ../../tests/fixtures/runners corpus/summary/
