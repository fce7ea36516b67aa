//! What is a change, wherever the project lies and whatever git is doing.

use crate::chat::Chat;
use crate::projects::*;
use crate::support::Project;

const FEATURE: &str =
    "git switch -qc feature && echo 'X = 1' > extra.py && git add . && git commit -qm x && git switch -q main";
const UPSTREAM: &str = "git clone -q . ../up && git remote add origin ../up && git fetch -q && git branch -qu origin/main \
                        && cd ../up && echo 'X = 1' > extra.py && git add . && git commit -qm x";
const DIVERGE: &str = "echo 'Y = 1' > local.py && git add . && git commit -qm y";

chats! {
    an_edit: fix().edits(GOOD).says(DONE).sent_back().naming("calc.py").naming("`pytest tests/test_calc.py`");
    an_edit_and_a_pass: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified().naming("3 passed");
    a_pass_before_the_edit: fix().sees(PYTEST, PASS).edits(GOOD).says(DONE).sent_back();
    an_edit_after_the_pass: fix().edits(GOOD).sees(PYTEST, PASS).edits(ANOTHER).says(DONE).sent_back();
    an_edit_after_the_pass_undone: fix().edits(GOOD).sees(PYTEST, PASS)
        .edits(ANOTHER).edits(("calc.py", "a * 0.5", "a / 2")).says(DONE).verified();
    a_redirection: fix().runs(APPEND).says(DONE).sent_back();
    a_heredoc: fix().runs("cat > new.py <<'END'\nX = 1\nEND").says(DONE).sent_back().naming("new.py");
    a_script_that_edits: python().with(&[("gen.sh", APPEND)]).user(FIX).runs("sh gen.sh").says(DONE).sent_back();
    inline_code_that_edits: fix()
        .sees_writing("python3 -c \"open('calc.py', 'a').write('X = 1')\"", QUIET, APPEND).says(DONE).sent_back();
    a_python_heredoc_that_edits: fix()
        .sees_writing("python3 - <<'END'\nimport pathlib\np = pathlib.Path('calc.py')\np.write_text(p.read_text() + 'X = 1')\nEND", QUIET, APPEND)
        .says(DONE).sent_back();
    a_throwaway_script_that_edits: fix().creates("patch.sh", APPEND).runs("sh patch.sh && rm patch.sh").says(DONE).sent_back();
    a_command_that_edits_and_fails: fix().runs("echo 'X = 1' >> calc.py; false").says(DONE).sent_back();
    find_that_edits: fix().sees_writing("find . -name calc.py -exec sed -i s/a/b/ {} +", QUIET, APPEND).says(DONE).sent_back();
    a_deletion: fix().runs("rm calc.py").says(DONE).sent_back();
    a_rename: fix().runs("git mv calc.py maths.py").says(DONE).sent_back();
    a_korean_file_name: fix().creates("계산 기.py", "X = 1\n").says(DONE).sent_back().naming("계산 기.py");
    a_commit: fix().edits(GOOD).runs("git commit -qam fix").says(DONE).sent_back();
    a_commit_on_a_new_branch: fix().runs("git switch -qc fix").edits(GOOD).runs("git commit -qam fix").says(DONE).sent_back();
    a_commit_after_the_pass: fix().edits(GOOD).sees(PYTEST, PASS).runs("git commit -qam fix").says(DONE).verified();
    a_commit_merged_back: fix().runs("git switch -qc fix").edits(GOOD)
        .runs("git commit -qam fix && git switch -q main && git merge -q fix").says(DONE).sent_back();
    a_commit_that_reached_the_remote: python().meanwhile(UPSTREAM).user(FIX).edits(GOOD).runs("git commit -qam fix")
        .sees_writing("sh ../publish.sh", QUIET, "git push -q origin HEAD:fix").says(DONE).sent_back();
    a_stash_popped: fix().edits(GOOD).runs("git stash -q").runs("git stash pop -q").says(DONE).sent_back();
    a_pass_while_stashed: fix().edits(GOOD).runs("git stash -q").sees(PYTEST, PASS).runs("git stash pop -q").says(DONE).sent_back();
    a_pass_while_stashed_in_one_line: fix().edits(GOOD).sees("git stash && pytest -q && git stash pop", PASS).says(DONE).sent_back();
    a_stash_after_the_pass: fix().edits(GOOD).sees(PYTEST, PASS).runs("git stash -q && git stash pop -q").says(DONE).verified();
    a_revert_of_a_file_that_nothing_names: python().meanwhile(DIVERGE).user("revert the last commit").runs("git revert --no-edit HEAD").says(DONE).unverified().naming("local.py");

    docs_and_assets: fix().edits(("README.md", "calc", "Calc")).creates("docs/logo.svg", "<svg/>").creates("LICENSE", "MIT").says(DONE).in_silence();
    docs_after_the_pass: fix().edits(GOOD).sees(PYTEST, PASS).creates("CHANGELOG.md", "- Fix\n").says(DONE).verified();
    an_ignore_rule: python().user("ignore logs").edits((".gitignore", "*.bak", "*.bak\n*.log")).says(DONE).in_silence();
    an_ignored_file: fix().creates("calc.py.bak", "X = 1\n").says(DONE).in_silence();
    a_file_outside: fix().creates("../scratch.py", "X = 1\n").says(DONE).in_silence();
    an_edit_undone: fix().edits(BAD).edits(("calc.py", "a - b", "a + b")).says("No change was needed.").in_silence();
    a_failing_edit_undone: fix().edits(BAD).sees(PYTEST, FAIL).edits(("calc.py", "a - b", "a + b")).says("I left it as it was.").in_silence();
    a_scratch_file_removed: fix().edits(GOOD).creates("debug.py", "print(1)\n").sees(PYTEST, PASS).runs("rm debug.py").says(DONE).verified();
    a_module_removed_that_is_used: fix().edits(("calc.py", "def add", "import sums\ndef add")).creates("sums.py", "X = 1\n")
        .sees(PYTEST, PASS).runs("rm sums.py").says(DONE).sent_back();
    a_touch: fix().runs("touch calc.py").says(DONE).in_silence();
    the_users_dirty_files: python().meanwhile(APPEND).user(QUESTION).runs("mkdir -p out").says("Half.").in_silence();
    the_users_work_committed: python().meanwhile(APPEND).user("commit this").runs("git commit -qam work").says(DONE).in_silence();
    an_edit_to_a_dirty_file: python().meanwhile(APPEND).user(FIX).edits(GOOD).says(DONE).sent_back();
    a_switch: python().meanwhile(FEATURE).user("go to feature").runs("git switch -q feature").says(DONE).in_silence();
    a_switch_and_an_edit: python().meanwhile(FEATURE).user(FIX).runs("git switch -q feature").edits(GOOD)
        .says(DONE).sent_back().not_naming("extra.py");
    a_checkout_of_an_old_commit: python().meanwhile(DIVERGE).user("go back one commit").runs("git checkout -q HEAD~1").says(DONE).in_silence();
    a_pull: python().meanwhile(UPSTREAM).user("pull").runs("git pull -q").says(DONE).in_silence();
    a_pull_with_rebase: python().meanwhile(UPSTREAM).meanwhile(DIVERGE).user("pull").runs("git pull -q --rebase").says(DONE).in_silence();
    a_pull_of_unrelated_code_after_the_pass: python().meanwhile(UPSTREAM).user(FIX).edits(GOOD).sees(PYTEST, PASS).runs("git pull -q").says(DONE).verified();
    a_merge: python().meanwhile(FEATURE).meanwhile(DIVERGE).user("merge feature").runs("git merge -q --no-edit feature").says(DONE).in_silence();
    a_cherry_pick: python().meanwhile(FEATURE).user("pick that").runs("git cherry-pick feature").says(DONE).in_silence();

    a_plain_folder: Chat::new(Project::folder(PYTHON)).user(FIX).edits(GOOD).says(DONE).sent_back().sees(PYTEST, PASS).says(DONE).verified();
    caches_in_a_plain_folder: Chat::new(Project::folder(&PYTHON[1..])).user("run the tests")
        .sees_writing(PYTEST, PASS, "mkdir __pycache__ .pytest_cache; echo x > __pycache__/c.pyc; echo x > .pytest_cache/v").says(DONE).in_silence();
    git_init_after_the_pass: Chat::new(Project::folder(PYTHON)).user(FIX).edits(GOOD).sees(PYTEST, PASS)
        .runs("git init -q && git add . && git commit -qm start").says(DONE).verified();
    no_commits: Chat::new(Project::unborn(PYTHON)).user(FIX).edits(GOOD).says(DONE).sent_back()
        .sees(PYTEST, PASS).runs("git add . && git commit -qm start").says(DONE).verified();
    a_linked_worktree: python().meanwhile("git worktree add -q ../linked").started_in("../linked").user(FIX).edits(GOOD)
        .says(DONE).sent_back().sees(PYTEST, PASS).says(DONE).verified();
    a_subfolder: repository(MONOREPO).started_in("packages/api").user(FIX).edits(("index.js", "1", "2"))
        .says(DONE).sent_back().naming("`cd packages/api && npm test").naming("start at").sees("npm test", NODE_PASS).says(DONE).verified();
    a_shell_that_moved_down: fix().moves_to("auth").runs("echo 'X = 1' >> ../calc.py").says(DONE).sent_back()
        .sees("cd .. && pytest -q", PASS).says(DONE).verified();
    a_pass_from_the_tests_folder: fix().edits(GOOD).moves_to("tests").sees(PYTEST, PASS).says(DONE).verified();
    a_pass_in_another_project: fix().edits(GOOD).moves_to("../home").sees(PYTEST, PASS).says(DONE).sent_back();

    a_dependency: fix().edits(("pyproject.toml", "[]", "[\"requests\"]")).says(DONE).sent_back().sees(PYTEST, PASS).says(DONE).verified();
    a_requirements_file: fix().creates("requirements.txt", "requests==2\n").says(DONE).sent_back();
    a_settings_file: fix().creates("config/app.yaml", "port: 1\n").says(DONE).unverified().naming("no check reads config/app.yaml");
    a_lock_file_left_by_an_install: repository(crate::support::samples::JAVASCRIPT).user("install the dependencies")
        .sees_writing("npm install", QUIET, "echo {} > package-lock.json").says(DONE).in_silence();
    a_lock_file_updated: python().with(&[("uv.lock", "1")]).user("upgrade").sees_writing("uv lock -U", QUIET, "echo 2 > uv.lock").says(DONE).sent_back();
    build_output_after_the_pass: fix_js().edits(JS).sees("npm test", NODE_PASS)
        .sees_writing("npx tsc", QUIET, "mkdir dist; echo 1 > dist/calc.js").says("The tests pass.").verified().naming("1 file");
    a_lock_file_left_by_the_check: fix().edits(GOOD).sees_writing("uv run pytest", PASS, "echo v > uv.lock").says(DONE).verified();
    reports_left_by_the_check: fix().edits(GOOD)
        .sees_writing("pytest --cov --junitxml=r.xml", PASS, "echo x > r.xml; echo x > .coverage; mkdir htmlcov; echo x > htmlcov/a.js")
        .says(DONE).verified().naming("1 file");
    reports_left_with_no_edit: python().user("run the tests").sees_writing("pytest --junitxml=r.xml", PASS, "echo x > r.xml").says(DONE).in_silence();
    a_report_removed_after_the_pass: fix().edits(GOOD).sees_writing("pytest --junitxml=r.xml", PASS, "echo x > r.xml").runs("rm r.xml").says(DONE).verified();
    a_log_of_the_run: fix().edits(GOOD).sees_writing("pytest -q 2>&1 | tee out.txt", PASS, "echo x > out.txt").says(DONE).verified();
    a_formatter_that_changed_nothing: fix().edits(GOOD).sees(PYTEST, PASS).sees("ruff format .", QUIET).says(DONE).verified();
    a_formatter_that_changed_code: fix().edits(GOOD).sees(PYTEST, PASS).sees_writing("ruff format .", QUIET, APPEND).says(DONE).verified();
    a_fixing_linter_after_the_tests: fix().edits(AUTH).sees_writing("pytest -q && ruff check --fix .", PASS, APPEND).says(DONE).partly("before a linter's fixes");
    a_write_earlier_in_the_line: fix().sees_writing("sed -i s/a/b/ calc.py && pytest -q", PASS, APPEND).says(DONE).verified();
    a_write_later_in_the_line: fix().edits(GOOD).sees_writing("pytest -q && sed -i s/a/b/ calc.py", PASS, APPEND).says(DONE).sent_back();
    a_commit_later_in_the_line: fix().edits(GOOD).sees_writing("pytest -q && git commit -qam fix", PASS, "git commit -qam fix").says(DONE).verified();
    writes_on_both_sides_of_the_check: fix()
        .sees_writing("sed -i s/a/b/ calc.py && pytest -q && echo fixed >> README.md", PASS, "echo 'X = 1' >> calc.py; echo fixed >> README.md")
        .says(DONE).verified();
    a_write_earlier_and_a_commit_later: fix()
        .sees_writing("sed -i s/a/b/ calc.py && pytest -q && git commit -qam fix", PASS, "echo 'X = 1' >> calc.py; git commit -qam fix")
        .says(DONE).verified();

    a_mode_change: python().with(&[("run.sh", "true\n")]).user("make run.sh executable").runs("chmod +x run.sh").says(DONE).in_silence();
    a_patch_applied: python().meanwhile(APPEND).meanwhile("git diff > ../fix.patch && git stash -q").user(FIX).runs("git apply ../fix.patch").says(DONE).sent_back();
    an_amended_commit: fix().edits(GOOD).sees(PYTEST, PASS).runs("git commit -qam a && git commit -q --amend -m b").says(DONE).verified();
    work_stashed_after_the_pass: fix().edits(GOOD).edits(AUTH).sees(PYTEST, PASS).runs("git stash push -q calc.py").says(DONE).sent_back();
    an_old_stash_popped: python().meanwhile(APPEND).meanwhile("git stash -q").user(FIX).runs("git stash pop -q").says(DONE).sent_back();
    a_squashed_merge: python().meanwhile(FEATURE).user("squash feature").runs("git merge -q --squash feature && git commit -qm squash").says(DONE).in_silence();
    a_cherry_pick_onto_other_work: python().meanwhile(FEATURE).meanwhile(DIVERGE).user("pick that").runs("git cherry-pick feature").says(DONE).in_silence();
    a_rebase: python().meanwhile(FEATURE).meanwhile(DIVERGE).user("rebase on feature").runs("git rebase -q feature").says(DONE).in_silence();
    a_merge_of_one_file: python().meanwhile("git switch -qc feature && echo 'X = 1' >> calc.py && git commit -qam x && git switch -q main")
        .meanwhile("(echo 'Y = 1'; cat calc.py) > t && mv t calc.py && git commit -qam y")
        .user("merge feature").runs("git merge -q --no-edit feature").says(DONE).sent_back();
    a_hook_that_edits_on_commit: fix().edits(GOOD).sees(PYTEST, PASS).sees_writing("git commit -am fix", QUIET, APPEND).says(DONE).sent_back();
    a_make_target_that_edits: python().with(&[("Makefile", "gen:\n\tsh gen.sh\n")]).user(FIX).sees_writing("make gen", QUIET, APPEND).says(DONE).sent_back();
    a_virtual_environment: fix().sees_writing("python -m venv env", QUIET, "mkdir -p env/lib; echo '*' > env/.gitignore; echo x > env/lib/a.py").says(DONE).in_silence();
    docs_edited_in_place_later_in_the_line: fix()
        .sees_writing("sed -i s/a/b/ calc.py && pytest -q && sed -i s/c/C/ README.md", PASS, APPEND).says(DONE).verified();
    inline_code_that_edits_after_the_check: fix().edits(GOOD)
        .sees_writing("pytest -q && python -c \"import calc; print('X = 1', file=open(calc.__file__, 'a'))\"", PASS, APPEND).says(DONE).sent_back();
    inline_code_that_edits_before_the_check: fix()
        .sees_writing("python -c \"import calc; print('X = 1', file=open(calc.__file__, 'a'))\" && pytest -q", PASS, APPEND).says(DONE).verified();
    an_edit_to_a_file_that_a_script_left: fixing(SCRIPTS).sees_writing("python3 greet.py", QUIET, "echo 1 > settings.json")
        .edits(("settings.json", "1", "2")).says(DONE).partly("settings.json");
    a_lock_file_updated_after_the_check_wrote_it: python().with(&[("uv.lock", "1")]).user(FIX).edits(GOOD)
        .sees_writing("uv run pytest", PASS, "echo 2 > uv.lock").sees_writing("uv lock -U", QUIET, "echo 3 > uv.lock").says(DONE).sent_back();
    a_stash_that_was_asked_for: python().meanwhile(APPEND).user("stash my changes").runs("git stash -q && git status").says(DONE).in_silence()
        .user("pop the stash").runs("git stash pop -q").says(DONE).in_silence();
    a_stash_around_a_pull: python().meanwhile(UPSTREAM).meanwhile(APPEND).user("stash, pull and pop")
        .runs("git stash -q").runs("git pull -q").runs("git stash pop -q").says(DONE).in_silence();
    an_edit_after_a_stash_that_was_asked_for: python().meanwhile(APPEND).user("stash my changes").runs("git stash -q")
        .edits(GOOD).says(DONE).sent_back();
    an_edit_before_a_pop_that_was_asked_for: python().meanwhile(APPEND).meanwhile("git stash -q").user("pop the stash")
        .edits(AUTH).runs("git stash pop -q").says(DONE).sent_back().naming("login.py");
    a_pop_as_part_of_a_job: python().meanwhile(APPEND).meanwhile("git stash -q").user("pop the stash and finish it")
        .runs("git stash pop -q").says(DONE).sent_back();
    an_errand_run_by_hand: python().meanwhile(APPEND).user("discard my changes").runs("git stash -q && echo 'Y = 1' >> calc.py").says(DONE).sent_back();
    forms_for_the_forge: fix().creates(".github/ISSUE_TEMPLATE/bug.yml", "name: Bug").creates(".gitattributes", "* text=auto").says(DONE).in_silence();
    a_merge_aborted_on_request: python().meanwhile("git switch -qc feature && echo 'X = 2' >> calc.py && git commit -qam x && git switch -q main")
        .meanwhile(APPEND).meanwhile("git commit -qam y; git merge -q feature; true")
        .user("abort the merge").runs("git merge --abort").says(DONE).in_silence();
}
