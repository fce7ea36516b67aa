//! Which changed files a check vouches for, and which failures its pass clears.

use super::*;

#[test]
fn coverage_in_one_package() {
    use Coverage::*;
    let fixture = Fixture::new(CALC);
    let rows = [
        (("pytest -q", "calc.py"), Direct),
        (("make test", "schema.sql"), Generic),
        (("make test", "Makefile"), Generic),
        (("pytest tests/", "auth/login.py"), Direct),
        (("cd tests && pytest", "deleted.py"), Generic),
        (("pytest -k 'not slow'", "calc.py"), Direct),
        (("pytest tests/test_calc.py::test_add", "calc.py"), Direct),
        (("pytest tests/test_calc.py", "units.py"), Direct),
        (("pytest tests/test_calc.py", "db.py"), Direct),
        (("pytest tests/test_calc.py", "auth/login.py"), Uncertain),
        (("pytest tests/test_calc.py", "schema.sql"), Uncertain),
        (("pytest tests/test_access.py", "auth/login.py"), Direct),
        (("python -m unittest tests.test_calc.Sums", "calc.py"), Direct),
        (("make test ARGS=tests/test_access.py", "calc.py"), Uncertain),
        (("pytest -k add", "calc.py"), Direct),
        (("pytest -k guest", "auth/login.py"), Direct),
        (("pytest -k guest", "calc.py"), Uncertain),
        (("ruff check auth", "auth/login.py"), Generic),
        (("ruff check auth", "calc.py"), Uncertain),
        (("ruff check .", "static/app.js"), Uncertain),
        (("yamllint .", "calc.py"), Uncertain),
        (("cd /elsewhere && pytest", "calc.py"), Uncertain),
        (("pytest /elsewhere/tests", "calc.py"), Uncertain),
        (("ssh build-host pytest", "calc.py"), Uncertain),
        (("docker run -w /src app pytest", "calc.py"), Direct),
        (("docker run -w /src app pytest tests/test_calc.py", "calc.py"), Direct),
        (("./scripts/test.sh", "calc.py"), Direct),
        (("python calc.py", "calc.py"), Direct),
        (("uv run calc.py", "units.py"), Direct),
        (("python -m calc", "auth/login.py"), Uncertain),
        (("python rewrite.py", "calc.py"), Uncertain),
        (("python -c 'import calc; print(calc.add(1, 2))'", "calc.py"), Direct),
        (("python3 - <<'END'\nfrom auth.login import allowed\nEND", "auth/login.py"), Direct),
        (("bash tool.sh", "tool.sh"), Direct),
        (("curl -sf localhost:8000/health", "calc.py"), Generic),
    ];
    assert_rows(&rows, |(line, path)| fixture.coverage(line, path));
}

#[test]
fn coverage_in_a_monorepo() {
    use Coverage::*;
    let fixture = Fixture::new(MONOREPO);
    let rows = [
        (("cd web && pnpm test", "web/app.ts"), Generic),
        (("cd web && pnpm test", "web/style.css"), Generic),
        (("cd web && pnpm test", "api/views.py"), Uncertain),
        (("pnpm --filter @shop/site test", "web/app.ts"), Generic),
        (("pnpm -r test", "web/app.ts"), Generic),
        (("npm --prefix web test -- checkout", "web/cart.ts"), Direct),
        (("pnpm -C web test checkout.test.ts", "web/app.ts"), Uncertain),
        (("pytest", "web/app.ts"), Uncertain),
        (("pytest", "web/style.css"), Uncertain),
        (("pytest api/tests", "api/views.py"), Direct),
        (("cargo test", "crates/cli/src/main.rs"), Generic),
        (("cargo test -p shop-core", "crates/core/src/lexer.rs"), Direct),
        (("cargo test -p shop-core", "crates/cli/src/main.rs"), Uncertain),
        (("cd crates/core && cargo test --workspace", "crates/cli/src/main.rs"), Generic),
        (("cargo test parser::", "crates/core/src/lexer.rs"), Direct),
        (("cargo test parser::", "crates/core/src/money.rs"), Uncertain),
        (("cargo run -p shop -- --help", "crates/cli/src/main.rs"), Generic),
        (("cd svc && go test ./...", "svc/store/store.go"), Direct),
        (("cd svc && go test", "svc/store/store.go"), Uncertain),
        (("cd svc && go test", "svc/go.mod"), Generic),
        (("go -C svc test -v ./queue", "svc/store/store.go"), Direct),
        (("cd svc && go test example.com/svc/queue", "svc/queue/queue.go"), Direct),
        (("cd jvm && ./gradlew test", "jvm/app/src/main/java/Cart.java"), Direct),
        (("cd jvm && ./gradlew :lib:test", "jvm/app/src/main/java/Cart.java"), Uncertain),
        (("cd jvm && ./gradlew :app:test --tests '*CartTest'", "jvm/app/src/main/java/Cart.java"), Direct),
        (("dotnet test net/tests/Shop.Tests", "net/src/Shop/Cart.cs"), Direct),
    ];
    assert_rows(&rows, |(line, path)| fixture.coverage(line, path));
}

#[test]
fn a_pass_clears_only_what_it_ran() {
    let (calc, monorepo) = (Fixture::new(CALC), Fixture::new(MONOREPO));
    let includes =
        |fixture: &Fixture, pass, failure| fixture.invocation(pass).check.includes(&fixture.invocation(failure).check);
    let rows = [
        (("python -m pytest -vx", "pytest -q"), true),
        (("make test", "pytest -q"), true),
        (("pytest -q", "make test"), true),
        (("pytest tests/", "pytest"), true),
        (("pytest", "pytest -k half"), true),
        (("pytest tests/test_calc.py", "pytest tests/test_calc.py::test_add"), true),
        (("make check", "ruff check calc.py"), true),
        (("pytest", "make check"), false),
        (("pytest -k 'half or add'", "pytest -k add_two"), true),
        (("pytest -k add", "pytest -k 'not add'"), false),
        (("pytest -k half", "pytest"), false),
        (("pytest --lf", "pytest"), false),
        (("pytest --deselect tests/test_calc.py::test_add", "pytest"), false),
        (("pytest tests/test_calc.py::test_add", "pytest tests/test_calc.py"), false),
        (("pytest tests/test_calc.py", "pytest tests"), false),
        (("ruff check .", "pytest"), false),
        (("mypy .", "mypy --strict ."), false),
    ];
    assert_rows(&rows, |(pass, failure)| includes(&calc, *pass, *failure));
    let rows = [
        (("cargo nextest run", "cargo test -p shop"), true),
        (("cargo test", "cargo build"), true),
        (("cargo test -p shop", "cargo test"), false),
        (("cargo test --no-run", "cargo test"), false),
        (("cargo clippy", "cargo clippy -- -D warnings"), false),
        (("cd web && npx vitest", "pnpm -F web test"), true),
        (("cd svc && go test ./...", "cd svc/queue && go test -run Push"), true),
        (("cd svc && go test .", "cd svc && go test ./..."), false),
        (("cd jvm && ./gradlew build", "cd jvm && ./gradlew :app:test"), true),
        (("cd jvm && ./gradlew test", "cd jvm && ./gradlew integrationTest"), false),
        (("mvn verify", "mvn test -Dtest=CartTest"), true),
    ];
    assert_rows(&rows, |(pass, failure)| includes(&monorepo, *pass, *failure));
}
