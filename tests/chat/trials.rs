//! Files that are tried out by themselves: data, SQL, and tasks that have just been added.

use crate::projects::*;

const PRICES: &str = "data/prices.json";
const TARGET: Edit = ("Makefile", "pytest -q\n", "pytest -q\n\n.PHONY: tidy\n# Removes output\ntidy:\n\trm -rf out\n");
const MANIFEST: &[(&str, &str)] = &[("package.json", r#"{"version":"1","scripts":{"test":"node --test"}}"#)];
const SCRIPT: Edit = ("package.json", r#""test":"#, r#""tidy":"rm -rf out","test":"#);

chats! {
    json_through_jq: fix().creates(PRICES, "{}").sees("jq . data/prices.json", (0, "{}")).says(DONE).partly("lint only");
    json_through_python: fix().creates(PRICES, "{}").sees("python3 -m json.tool data/prices.json > /dev/null && echo valid", (0, "valid")).says(DONE).partly("lint only");
    yaml_through_inline_code: fix().creates("app.yml", "a: 1").sees("python -c \"import yaml; yaml.safe_load(open('app.yml'))\"", QUIET).says(DONE).verified();
    data_read_as_text: fix().creates("app.yml", "a: 1").sees("python -c \"print(open('app.yml').read())\"", QUIET).says(DONE).unverified();
    data_that_does_not_parse: fix().creates(PRICES, "{").sees("jq . data/prices.json", (5, "parse error")).sees(PYTEST, PASS).says(DONE).sent_back();
    a_parser_that_is_ignored: fix().creates(PRICES, "{").masks("jq . data/prices.json || true", (5, "parse error")).says(DONE).not_seen();
    data_edited_after_it_parsed: fix().creates(PRICES, "{}").sees("jq empty data/prices.json", QUIET).edits((PRICES, "}", "")).says(DONE).unverified();
    broken_data_that_was_only_looked_at: python().with(&[(PRICES, "{")]).user(FIX).edits(GOOD)
        .sees("jq . data/prices.json", (5, "parse error")).sees(PYTEST, PASS).says(DONE).verified();
    a_parser_is_no_proof_of_code: fix().creates(PRICES, "{}").edits(GOOD).sees("jq . data/prices.json", QUIET).says(DONE).sent_back().naming("calc.py");
    a_parser_is_no_linter: fix().creates(PRICES, "{}").sees("jq . data/prices.json", QUIET).says("Lint passes.").sent_back();
    a_parser_on_a_manifest: fixing(MANIFEST).edits(SCRIPT).sees("jq . package.json", QUIET).says(DONE).sent_back();
    a_parser_on_deep_work: fix().creates("auth/roles.json", "{}").sees("jq . auth/roles.json", QUIET).says(DONE).partly("auth/roles.json");

    sql_loaded: fix().creates("migrations/1.sql", "select 1;").sees("sqlite3 :memory: < migrations/1.sql", QUIET).says(DONE).verified();
    other_sql_loaded: fix().creates("a.sql", "select 1;").creates("b.sql", "select 1;").sees("sqlite3 :memory: '.read a.sql'", QUIET)
        .says(DONE).sent_back().naming("b.sql").not_naming("a.sql,");
    sql_through_a_client_that_goes_on: fix().creates("a.sql", "selec 1;").sees("psql -f a.sql", (0, "ERROR: syntax error")).says(DONE).sent_back()
        .edits(("a.sql", "selec", "select")).sees("psql -v ON_ERROR_STOP=1 -f a.sql", QUIET).says(DONE).verified();

    a_new_target: fix().edits(TARGET).sees("make tidy", QUIET).says(DONE).verified();
    a_new_target_that_fails: fix().edits(TARGET).sees("make tidy", (2, "make: *** [tidy] Error 1")).says(DONE).sent_back();
    a_new_target_and_an_old_one_changed: fix().edits(TARGET).edits(("Makefile", "-q", "-v")).sees("make tidy", QUIET).says(DONE).sent_back();
    a_new_target_and_code: fix().edits(TARGET).edits(GOOD).sees("make tidy", QUIET).says(DONE).sent_back().naming("calc.py");
    a_new_target_edited_after_its_run: fix().edits(TARGET).sees("make tidy", QUIET).edits(("Makefile", "out\n", "put\n")).says(DONE).sent_back();
    a_new_script: fixing(MANIFEST).edits(SCRIPT).sees("npm run tidy", QUIET).says(DONE).verified();
    a_new_script_and_more: fixing(MANIFEST).edits(SCRIPT).edits(("package.json", "1", "2")).sees("npm run tidy", QUIET).says(DONE).sent_back();

    an_image_that_cannot_be_built: fix().creates("Dockerfile", "FROM python\n")
        .says("I couldn't build the image, because there is no Docker daemon here.").unverified();
    an_image_with_no_word_of_that: fix().creates("Dockerfile", "FROM python\n").says(DONE).unverified();
    json_through_a_pipe: fix().creates(PRICES, "{}").sees("cat data/prices.json | python3 -m json.tool", (0, "{}")).says(DONE).partly("lint only");
    missing_json_through_a_pipe: python().with(&[(PRICES, "{}")]).user(FIX).runs("rm data/prices.json")
        .sees("cat data/prices.json | jq .", (0, "cat: no such file")).says(DONE).unverified();
}
