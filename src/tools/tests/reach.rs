//! Which files a run's tests lead to.

use super::*;

fn assert_reach(files: &[(&str, &str)], rows: &[(&str, &str, bool)]) {
    let fixture = Fixture::new(files);
    let rows: Vec<_> = rows.iter().map(|&(line, path, reaches)| ((line, path), reaches)).collect();
    assert_rows(&rows, |(line, path)| fixture.project().reach(&fixture.invocation(line).check, path).is_some());
}

#[test]
fn python_goes_through_an_index_only_by_name() {
    let files = [
        ("pyproject.toml", ""),
        ("src/shop/__init__.py", "from .money import cents\nfrom .names import *\nfrom .tax import vat\n"),
        ("src/shop/money.py", "from . import units\ndef cents(): ...\n"),
        ("src/shop/names.py", "def title(): ...\n"),
        ("src/shop/units.py", ""),
        ("src/shop/tax.py", "def vat(): ...\n"),
        ("src/shop/json.py", ""),
        ("src/shop/__main__.py", ""),
        ("src/shop/rates.yml", ""),
        ("tools/export.py", "print(1)\n"),
        ("tools/money.py", ""),
        ("tests/test_money.py", "import json\nimport shop\ndef test_cents(): shop.cents('rates.yml')\n"),
        ("tests/test_names.py", "from shop import title\ndef test_title(): run(['python', '-m', 'shop'])\n"),
    ];
    let rows = [
        ("pytest tests/test_money.py", "src/shop/money.py", true),
        ("pytest tests/test_money.py", "src/shop/units.py", true),
        ("pytest tests/test_money.py", "src/shop/__init__.py", true),
        ("pytest tests/test_money.py", "src/shop/rates.yml", true),
        ("pytest tests/test_money.py", "src/shop/names.py", false),
        ("pytest tests/test_names.py", "src/shop/names.py", true),
        ("pytest tests/test_names.py", "src/shop/__main__.py", true),
        ("pytest tests/test_names.py", "src/shop/money.py", false),
        ("pytest -qk title", "src/shop/money.py", false),
        ("pytest", "src/shop/tax.py", false),
        ("pytest", "src/shop/json.py", false),
        ("pytest", "tools/money.py", false),
        ("pytest", "tools/export.py", false),
        ("python tools/export.py", "tools/export.py", true),
        ("python -c 'import shop; shop.vat()'", "src/shop/tax.py", true),
        ("python -c 'import shop; shop.vat()'", "src/shop/money.py", false),
        ("python -c 'import shop.tax; print(\"ok\")'", "src/shop/tax.py", false),
        ("python src/shop/tax.py", "src/shop/tax.py", false),
        ("ruff check", "src/shop/money.py", false),
    ];
    assert_reach(&files, &rows);
}

#[test]
fn javascript_follows_barrels_aliases_and_workspaces() {
    let files = [
        ("package.json", r#"{"workspaces": ["packages/*"], "scripts": {"test": "turbo run test"}}"#),
        ("packages/core/package.json", r#"{"name": "@shop/core"}"#),
        ("packages/core/src/index.ts", "export * from './money.js'\nexport { title } from './names'\n"),
        ("packages/core/src/money.ts", "export const cents = 1\n"),
        ("packages/core/src/names.ts", "export const title = 1\n"),
        ("packages/web/package.json", r#"{"scripts": {"test": "vitest run"}}"#),
        ("packages/web/src/cart/index.ts", "import { cents } from '@shop/core'\nexport default () => cents\n"),
        ("packages/web/src/page.tsx", ""),
        ("packages/web/test/cart.test.ts", "import total from '@/cart'\ntest('x', () => total())\n"),
    ];
    let rows = [
        ("npm test", "packages/web/src/cart/index.ts", true),
        ("npm test", "packages/core/src/money.ts", true),
        ("npm test", "packages/core/src/names.ts", false),
        ("npm test", "packages/web/src/page.tsx", false),
        ("cd packages/web && npx playwright test", "packages/web/src/page.tsx", true),
    ];
    assert_reach(&files, &rows);
}

#[test]
fn rust_goes_by_paths_and_by_what_is_handed_on() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"my-shop\"\n"),
        ("src/lib.rs", "mod money;\nmod names;\npub mod tax;\npub use money::cents;\npub use names::title;\n"),
        ("src/money.rs", "pub fn cents() { crate::tax::vat() }\n"),
        ("src/names.rs", "pub fn title() {}\n"),
        ("src/tax.rs", "pub fn vat() {}\n"),
        ("src/main.rs", "fn main() {}\n"),
        ("tests/money.rs", "use my_shop::cents;\n#[test]\nfn adds() { cents() }\n"),
        ("tests/cli.rs", "#[test]\nfn runs() { run(env!(\"CARGO_BIN_EXE_my-shop\")) }\n"),
    ];
    let rows = [
        ("cargo test", "src/money.rs", true),
        ("cargo test", "src/tax.rs", true),
        ("cargo test", "src/main.rs", true),
        ("cargo test", "src/names.rs", false),
        ("cargo test --test cli", "src/money.rs", false),
        ("cargo run", "src/names.rs", true),
    ];
    assert_reach(&files, &rows);
}

#[test]
fn go_goes_by_the_names_of_a_package() {
    let files = [
        ("go.mod", "module example.com/app\n"),
        ("cart/cart.go", "import \"example.com/app/tax\"\nfunc (c Cart) Total() { tax.Rate() }\n"),
        ("cart/export.go", "func Export() {}\n"),
        ("cart/cart_test.go", "func TestTotal() { c.Total() }\n"),
        ("tax/rate.go", "func Rate() {}\n"),
        ("tax/zones.go", "const (\n\tNorth = 1\n)\n"),
    ];
    let reached = ["cart/cart.go", "tax/rate.go"].map(|path| ("go test ./cart", path, true));
    let not_reached = ["cart/export.go", "tax/zones.go"].map(|path| ("go test ./...", path, false));
    assert_reach(&files, &[reached, not_reached].concat());
}
