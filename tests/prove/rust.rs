use super::*;

const OLD: &str = "#![deny(warnings)]\n#![forbid(unsafe_code)]\n\npub fn pages(rows: u32) -> u32 {\n    rows / 10\n}\n";

pub fn project() -> Project {
    let manifest = "[package]\nname = 'book'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n";
    let test = "#[test]\nfn whole() {\n    assert_eq!(book::pages(20), 2);\n}\n";
    Project::repository(&[("Cargo.toml", manifest), ("src/lib.rs", OLD), ("tests/pages.rs", test)]).with_rust()
}

#[test]
fn a_breakage_that_does_not_compile_gives_way_to_one_that_does() {
    let source = r#"#![deny(warnings)]
#![forbid(unsafe_code)]

const ROWS: u32 = 10; // caught
pub const TITLE: &str = "Book"; // missed

pub fn pages(rows: u32) -> u32 {
    rows.div_ceil(ROWS) // caught
}

pub struct Span {
    pub first: u32,
    pub last: u32,
}

pub fn span(first: u32) -> Span {
    Span { first, last: first + 1 } // missed
}

pub enum Side {
    Left,
    Right,
}

pub mod inner {
    pub fn side(page: u32) -> super::Side {
        match page % 2 {
            0 => super::Side::Left, // caught
            _ => super::Side::Right, // unreached
        }
    }
}

pub fn sum(texts: &[&str], seen: &mut Vec<u32>) -> Result<u32, String> {
    if texts.is_empty() { // caught
        return Err("none".into()); // caught
    }
    let mut sum = 0; // caught
    for text in texts { // caught
        let number: u32 = text.parse().map_err(|_| String::new())?; // caught
        seen.push(number); // missed
        sum += number; // caught
    }
    Ok(sum) // caught
}

pub fn title(page: &mut String) -> std::fmt::Result {
    std::fmt::Write::write_fmt(page, format_args!("Book")) // missed
}

pub fn first(pages: &[u32]) -> Option<u32> {
    pages.first().map(|page| page + 1) // missed
}

pub fn even(last: u32) -> impl Iterator<Item = u32> {
    (0..last).filter(|page| page % 2 == 0) // caught
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partial() {
        assert_eq!(pages(21), 3);
    }

    #[test]
    fn none() {
        assert_eq!(pages(0), 0);
    }

    #[test]
    fn the_rest() {
        assert!(first(&[1]).is_some() && even(3).eq([0, 2]));
        let _ = (span(1), title(&mut String::new()));
        assert!(matches!(inner::side(2), Side::Left));
        assert!(sum(&[], &mut Vec::new()).is_err());
        assert_eq!(sum(&["1", "2"], &mut Vec::new()), Ok(3));
    }
}
"#;
    let answer = prove(&project(), &[("src/lib.rs", source)], &[]);
    assert_eq!(new_tests(&answer), ["partial fails", "none passes", "the_rest fails"]);
}

#[test]
fn code_that_fails_as_it_is_proves_nothing() {
    for broken in ["rows / 7 + 1", "rows / \"ten\""] {
        let answer = prove(&project(), &[("src/lib.rs", &OLD.replace("rows / 10", broken))], &[]);
        assert_eq!(answer["failure"]["command"], "cargo test --workspace");
    }
}

#[test]
fn what_the_budget_leaves_is_said() {
    let answer =
        prove(&project(), &[("src/lib.rs", &OLD.replace("rows / 10", "rows / 5 / 2 // untried"))], &["--budget", "0"]);
    assert_eq!(answer["changes"][0]["detail"], "the time budget ran out");
}

#[test]
fn people_get_each_gap_with_its_breakage_and_verify_fails_on_it() {
    let project = project();
    project.git(&["switch", "-qc", "topic"]);
    project.write(".gitignore", "target\nCargo.lock\n");
    project.write("src/lib.rs", OLD.replace("rows / 10", "(rows + 9) / 10"));
    project.commit("Round up");
    let gap = "nothing failed when `(rows + 9) / 10` became `rows / 10`";
    let said = format!("src/lib.rs:5  missed  {gap}\n✗ not proven: 1 missed\n");
    project.hookbin().args(["prove", "--base", "main"]).assert().code(1).stdout(said);
    project.hookbin().args(["verify", "--base", "main"]).assert().success();
    let run = project.hookbin().args(["verify", "--base", "main", "--prove", "--json"]).assert().code(1);
    assert_eq!(json_of(&run)["gaps"][0]["what"], format!("src/lib.rs:5 missed ({gap})"));
}
