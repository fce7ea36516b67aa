//! Real toolchains, on projects that need no registry.

use predicates::str::contains;

use crate::Site;

#[test]
#[ignore = "needs bubblewrap"]
fn cargo_tests_run() {
    for mut site in Site::of_each_kind() {
        site.project = site.project.with_rust();
        site.project.write(site.copy.join("Cargo.toml"), "[package]\nname = 'a'\nedition = '2021'\n[workspace]\n");
        site.project.write(site.copy.join("src/lib.rs"), "#[test]\nfn passes() {}\n");
        site.run("cargo test --lib").success().stdout(contains("1 passed"));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn npx_installs_a_package_and_leaves_the_users_cache_alone() {
    for mut site in Site::of_each_kind() {
        site.project = ["node", "npm", "npx"].into_iter().fold(site.project, |project, it| project.with_program(it));
        site.project
            .write(site.copy.join("greet/package.json"), r#"{ "name": "greet", "version": "1.0.0", "bin": "a.js" }"#);
        site.project.write(site.copy.join("greet/a.js"), "#!/usr/bin/env node\nconsole.log('hello')");
        site.run("npm pack -s ./greet >&2 && npx -y --package=./greet-1.0.0.tgz greet").success().stdout("hello\n");
        assert!(!site.project.home.join(".npm").exists());
    }
}
