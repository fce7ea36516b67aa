use std::os::unix::fs::symlink;

use super::*;

const CART: &str = "export function count(items: number[]): number {\n  return items.length\n}\n";
const GROWN: &str = "export function count(items: number[]): number {
  return items.length;
}

export type Line = { price: number; note?: string };

export const total = (lines: Line[]) => lines.reduce((sum, line) => sum + line.price, 0) // caught

export async function check(lines: Line[], seen: string[]) {
  if (lines.length > 9) throw new Error('too many') // unreached
  lines.forEach((line) => { // missed
    console.log(line)
    seen.push(line.note ?? '') // missed
  })
  return lines.map((line) => line.price) // caught
}
";

/// `head` gives `test` and `same`.
fn tests(head: &str, from: &str, is_grown: bool) -> String {
    let old = format!("{head}\nimport * as cart from '{from}'\n\ntest('counts', () => same(cart.count([1]), 1))\n");
    let new = "test('adds (all)', () => same(cart.total([{ price: 2 }]), 2))\n\
               test('checks', async () => same((await cart.check([{ price: 2 }], [])).map((it) => it + 1)[0], 3))\n\
               test('counts none', () => same(cart.count([]), 0))\n";
    if is_grown { old + new } else { old }
}

fn with_runner(script: &str, head: &str, from: &str, more: Files) {
    let package = format!(r#"{{"scripts": {{"test": "{script}"}}}}"#);
    let files = [
        (".gitignore", "node_modules\ndist\n"),
        ("package.json", &package),
        ("src/cart.ts", CART),
        ("src/cart.test.ts", &tests(head, from, false)),
    ];
    let project = Project::repository(&[&files, more].concat()).with_program("node");
    symlink(runners().join("node_modules"), project.root.join("node_modules")).unwrap();
    let answer = prove(&project, &[("src/cart.ts", GROWN), ("src/cart.test.ts", &tests(head, from, true))], &[]);
    assert_eq!(new_tests(&answer), ["adds (all) fails", "checks fails", "counts none passes"], "{answer:#}");
}

#[test]
#[ignore = "needs Node.js"]
fn typescript_under_vitest() {
    let head = "import { expect, test } from 'vitest'\nconst same = (a: unknown, b: unknown) => expect(a).toBe(b)";
    with_runner("vitest run", head, "./cart", &[]);
}

#[test]
#[ignore = "needs Node.js"]
fn typescript_that_is_compiled_first() {
    let head = "import test from 'node:test'\nimport { strictEqual as same } from 'node:assert'";
    let options = r#"{"compilerOptions": {"strict": true, "module": "nodenext", "outDir": "dist", "types": ["node"], "skipLibCheck": true}}"#;
    with_runner("tsc && node --test dist/*.test.js", head, "./cart", &[("tsconfig.json", options)]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_linked_member_of_a_workspace_is_the_copys() {
    let test = "const { test } = require('node:test')\ntest('cents', () => require('assert').equal(require('@a/money').cents(2), 200))\n";
    let project = Project::repository(&[
        (".gitignore", "node_modules\n"),
        ("package.json", r#"{"workspaces": ["packages/*"], "scripts": {"test": "node --test"}}"#),
        ("packages/money/package.json", r#"{"name": "@a/money"}"#),
        ("packages/money/index.js", "exports.cents = (amount) => amount * 100\n"),
        ("packages/app/app.test.js", test),
    ])
    .with_program("node");
    project.write("node_modules/@a/.keep", "");
    symlink(project.root.join("packages/money"), project.root.join("node_modules/@a/money")).unwrap();
    prove(
        &project,
        &[("packages/money/index.js", "#!/usr/bin/env node\nexports.cents = (amount) => 100 * amount // caught\n")],
        &[],
    );
}
