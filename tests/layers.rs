//! A module uses only those below it in the table of `docs/architecture.md`, so no two import each other.

use std::fs;
use std::path::Path;

use regex::Regex;

#[test]
fn imports_only_go_down() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with("| `"));
    let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    let layers: Vec<&str> = ["main"].into_iter().chain(names).collect();
    let depth = |name: &str| layers.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("list `{name}`"));

    let import = Regex::new(r"crate::(?:([a-z]\w*)|\{([a-z_, ]+)\})").unwrap();
    let (src, mut upward) = (root.join("src"), Vec::new());
    for file in ignore::Walk::new(&src).map(|entry| entry.unwrap().into_path()) {
        let path = file.strip_prefix(&src).unwrap().to_string_lossy();
        let Some(path) = path.strip_suffix(".rs").filter(|path| !path.contains("tests")) else { continue };
        let (text, own) = (fs::read_to_string(&file).unwrap(), depth(path.split(['/', '\\']).next().unwrap()));
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let used = import.captures_iter(product).flat_map(|found| found.extract::<1>().1[0].split(", "));
        upward.extend(used.filter(|name| depth(name) < own).map(|name| format!("{path} uses {name}")));
    }
    assert_eq!(upward, [""; 0]);
}
