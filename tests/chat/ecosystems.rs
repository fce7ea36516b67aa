//! The same chats in many ecosystems, with what their real runners printed.

use std::fs;

use crate::chat::Chat;
use crate::projects::*;
use crate::support::CHECKOUT;

struct Ecosystem {
    /// Its folder in `tests/fixtures/runners`.
    runner: &'static str,
    command: &'static str,
    manifest: (&'static str, &'static str),
    source: &'static str,
    tests: &'static str,
}

impl Ecosystem {
    fn printed(&self, name: &str) -> String {
        fs::read_to_string(format!("{CHECKOUT}/tests/fixtures/runners/{}/{name}.txt", self.runner)).unwrap()
    }

    fn edited(&self) -> Chat {
        let (source, tests) = match self.source.rsplit_once('.').unwrap().1 {
            "py" => ("X = 1", "import calc"),
            "js" => ("export const X = 1", "import { X } from '../src/calc.js'"),
            "ts" => ("export const X = 1", "import { X } from './calc.ts'"),
            "go" => ("package calc\nconst X = 1", "package calc\nvar _ = X"),
            _ => ("1", ""),
        };
        let mut chat = fixing(&[self.manifest, (self.source, source), (self.tests, tests)]);
        chat.edits((self.source, "1", "2"));
        chat
    }

    fn play(&self) {
        let (pass, fail) = (self.printed("pass"), self.printed("fail"));
        let masked = format!("{} 2>&1 | tail -60", self.command);
        let mut chat = self.edited();
        chat.says(DONE).sent_back().not_naming("no check was found");
        chat.sees(&masked, (0, &fail)).is_warned().says(DONE).sent_back().naming("failed");
        chat.edits((self.source, "2", "3")).sees(&masked, (0, &pass)).says("The tests pass.").verified();

        chat.user(FIX).sees(self.command, (1, &fail)).edits((self.source, "3", "4")).sees(self.command, (1, &fail));
        chat.says(DONE).with_receipt().naming("as it did before");

        let none = if self.runner == "mocha" { "none-filtered" } else { "none" };
        self.edited().sees(self.command, (0, &self.printed(none))).is_warned().says(DONE).sent_back();
    }
}

fn play(runner: &'static str, command: &'static str, manifest: (&'static str, &'static str), files: [&'static str; 2]) {
    Ecosystem { runner, command, manifest, source: files[0], tests: files[1] }.play();
}

const JS_FILES: [&str; 2] = ["src/calc.js", "test/calc.test.js"];
const JAVA_FILES: [&str; 2] = ["src/main/java/Calc.java", "src/test/java/CalcTest.java"];

chats! {
    cargo: play("cargo", "cargo test", ("Cargo.toml", "[package]\nname = \"app\"\n"), ["src/lib.rs", "tests/calc.rs"]);
    nextest: play("nextest", "cargo nextest run", ("Cargo.toml", "[package]\nname = \"app\"\n"), ["src/lib.rs", "tests/calc.rs"]);
    pytest: play("pytest", "uv run pytest", ("pyproject.toml", "[tool.pytest.ini_options]\n"), ["calc.py", "tests/test_calc.py"]);
    unittest: play("unittest", "python3 -m unittest", ("setup.py", ""), ["calc.py", "tests/test_calc.py"]);
    go: play("go", "go test ./...", ("go.mod", "module app\n"), ["calc/calc.go", "calc/calc_test.go"]);
    jest: play("jest", "npm test", ("package.json", r#"{"scripts":{"test":"jest"}}"#), JS_FILES);
    vitest: play("vitest", "pnpm test", ("package.json", r#"{"scripts":{"test":"vitest run"}}"#), JS_FILES);
    node: play("node", "node --test", ("package.json", r#"{"scripts":{"test":"node --test"}}"#), JS_FILES);
    bun: play("bun", "bun test", ("package.json", r#"{"scripts":{"test":"bun test"}}"#), JS_FILES);
    mocha: play("mocha", "npx mocha", ("package.json", r#"{"scripts":{"test":"mocha"}}"#), JS_FILES);
    deno: play("deno", "deno test", ("deno.json", "{}"), ["calc.ts", "calc_test.ts"]);
    rspec: play("rspec", "bundle exec rspec", ("Gemfile", "gem 'rspec'\n"), ["lib/calc.rb", "spec/calc_spec.rb"]);
    minitest: play("minitest", "rake test", ("Rakefile", "Rake::TestTask.new\n"), ["lib/calc.rb", "test/calc_test.rb"]);
    phpunit: play("phpunit", "vendor/bin/phpunit", ("composer.json", r#"{"require-dev":{"phpunit/phpunit":"^10"}}"#), ["src/Calc.php", "tests/CalcTest.php"]);
    maven: play("maven", "mvn test", ("pom.xml", "<project/>"), JAVA_FILES);
    gradle: play("gradle", "./gradlew test", ("build.gradle", ""), JAVA_FILES);
    dotnet: play("dotnet", "dotnet test", ("App.csproj", "<Project/>"), ["Calc.cs", "CalcTest.cs"]);
    ctest: play("ctest", "ctest --test-dir build", ("CMakeLists.txt", "enable_testing()\n"), ["src/calc.c", "tests/calc_test.c"]);
    mix: play("mix", "mix test", ("mix.exs", ""), ["lib/calc.ex", "test/calc_test.exs"]);
}
